// The margins of pruning, reductions and extensions. `quadrille --tune` makes each a UCI option.
#pragma once

#include <array>
#include <string_view>

namespace quadrille {

// Name, default, least, most. Scores are centipawns and depths are plies; LMR counts in 1/1024 ply.
// clang-format off
#define QUADRILLE_PARAMETERS(X)                                                                    \
  /* Aspiration windows */                                                                         \
  X(aspiration_min_depth,               5,     2,    12)                                           \
  X(aspiration_window,                 22,     4,   100)                                           \
  /* The most depth left for RFP, and for the pruning of moves    */                               \
  X(pruning_max_depth,                  7,     1,    16)                                           \
  /* The same for RFP of a king under attack, and futility pruning of its attacker */              \
  X(king_attack_max_depth,              3,     0,    16)                                           \
  /* Reverse futility pruning (RFP) and razoring */                                                \
  X(rfp_per_ply,                       78,    30,   300)                                           \
  X(rfp_improving,                     45,     0,   150)                                           \
  X(rfp_correction_percent,           50,     0,   200)                                            \
  X(razoring_max_depth,                 3,     0,     8)                                           \
  X(razoring_per_ply,                 190,    50,   800)                                           \
  /* Null move pruning (NMP) */                                                                    \
  X(nmp_min_depth,                      3,     1,     8)                                           \
  X(nmp_reduction,                      4,     1,     8)                                           \
  X(nmp_depth_divisor,                  4,     2,    10)                                           \
  X(nmp_eval_divisor,                 200,    50,   600)                                           \
  X(nmp_max_eval_reduction,             2,     0,     6)                                           \
  X(nmp_verification_depth,            10,     4,    30)                                           \
  /* Singular extensions, and internal iterative reduction (IIR) */                                \
  X(singular_min_depth,                 6,     4,    12)                                           \
  X(singular_tt_depth_slack,            3,     1,     6)                                           \
  X(singular_per_16_plies,             24,     8,    96)                                           \
  X(double_extension_margin,           25,     0,   200)                                           \
  X(max_double_extensions,              6,     0,    16)                                           \
  X(iir_min_depth,                      5,     2,    12)                                           \
  /* Late move pruning (LMP), futility, history and SEE pruning */                                 \
  X(lmp_base,                           5,     1,    16)                                           \
  X(futility_base,                     60,     0,   400)                                           \
  X(futility_per_ply,                  85,    20,   300)                                           \
  X(history_pruning_per_ply,         4500,   500, 16000)                                           \
  X(see_noisy_per_ply,                100,    10,   300)                                           \
  X(see_quiet_per_ply,                 55,    10,   300)                                           \
  /* Late move reductions (LMR) */                                                                 \
  X(lmr_min_depth,                      3,     2,     8)                                           \
  X(lmr_base,                         950,     0,  2048)                                           \
  X(lmr_log_sixteenths,                13,     4,    32)                                           \
  X(lmr_cut_node,                    1536,     0,  3072)                                           \
  X(lmr_not_improving,                512,     0,  3072)                                           \
  X(lmr_many_cutoffs,                900,     0,  3072)                                            \
  X(lmr_pv_node,                     1024,     0,  3072)                                           \
  X(lmr_check,                       1024,     0,  3072)                                           \
  X(lmr_noisy_or_killer,             1024,     0,  3072)                                           \
  X(lmr_history_divisor,                8,     2,    64)                                           \
  X(lmr_deeper_margin,                 50,     0,   300)                                           \
  /* History bonuses; a cutoff by the margin earns that of a ply more */                           \
  X(history_per_ply,                  430,   150,   800)                                           \
  X(history_offset,                   150,     0,   150)                                           \
  X(history_max_bonus,               2500,   500,  6000)                                           \
  X(history_cutoff_margin,             60,     0,   300)                                           \
  /* Percent of the soft time limit; see soft_limit_scale */                                       \
  X(time_base,                        210,    50,   400)                                           \
  X(time_best_move_share,             150,     0,   300)                                           \
  /* Quiescence: delta pruning, and the moves and plies after which it only recaptures */          \
  X(delta_margin,                      90,     0,   600)                                           \
  X(quiescence_moves,                  2,     1,    16)                                            \
  X(quiescence_recapture_ply,           6,     2,    16)
// clang-format on

struct Parameters {
#define QUADRILLE_MEMBER(name, initial, least, most) int name = initial;
  QUADRILLE_PARAMETERS(QUADRILLE_MEMBER)
#undef QUADRILLE_MEMBER
};

struct Tunable {
  std::string_view name;
  int Parameters::*value;
  int least, most;
};

#define QUADRILLE_ROW(name, initial, least, most) Tunable{#name, &Parameters::name, least, most},
inline constexpr std::array kTunables = {QUADRILLE_PARAMETERS(QUADRILLE_ROW)};
#undef QUADRILLE_ROW

}  // namespace quadrille
