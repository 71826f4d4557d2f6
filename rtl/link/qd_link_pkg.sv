// Types and functions of the serial link, which docs/protocol.md describes.
package qd_link_pkg;
  import qd_wire_pkg::*;

  typedef logic [7:0] byte_t;
  typedef logic [15:0] offset_t;
  typedef logic [15:0] connection_t;

  localparam word_t CrcStart = '1;
  // What the CRC register holds after a frame and its own CRC.
  localparam word_t CrcResidue = 32'hdebb20e3;

  function automatic word_t crc_after(word_t crc, byte_t data);
    word_t next;
    next = crc ^ word_t'(data);
    for (int b = 0; b < 8; b++) next = (next >> 1) ^ (32'hedb88320 & {32{next[0]}});
    return next;
  endfunction

  // What the receiver tells the sender about a frame, for one clock.
  typedef struct packed {
    logic        acknowledges;        // `ack` is valid
    logic        rewinds;
    logic        wants_answer;
    logic        gap;
    logic        unknown_connection;  // `connection` is not open
    connection_t connection;
    offset_t     ack;
  } rx_event_t;

  // A UART's phase accumulator, which wraps once a bit.
  localparam int PhaseBits = 16;
  typedef logic [PhaseBits-1:0] phase_t;

  function automatic phase_t phase_step(int baud, int clock_khz);
    return phase_t'(((longint'(baud) << PhaseBits) + 500 * clock_khz) / (1000 * clock_khz));
  endfunction

endpackage
