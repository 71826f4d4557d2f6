#include "cli/record_run.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "text/escape.hpp"

namespace quadrille::cli {
namespace {

std::string source_of(const Record& record) {
  return fmt::format("{} {}", record.epd.line, to_epd(record.epd));
}

}  // namespace

void RecordRun::Options::add_to(CLI::App& parser) {
  CLI::Option* const input =
      parser.add_option("file", file, "FEN or EPD lines, or - for stdin; by default, --fen alone")
          ->check([](const std::string& name) { return name.empty() ? "it needs a name" : ""; });
  parser.add_option("-o,--output", output, "Write the file's results here, and carry on from them")
      ->type_name("FILE")
      ->needs(input);
}

RecordRun::Format RecordRun::Options::format(const Globals& globals) const {
  const bool to_stdout = output.value_or("-") == "-";
  if (epd && globals.json && to_stdout) {
    throw InputError("--epd and --json cannot both have stdout; give -o FILE for the EPD");
  }
  const std::string extension =
      in_small_letters(std::filesystem::path(output.value_or("")).extension().string());
  if (epd || extension == ".epd") {
    return Format::Epd;
  }
  return globals.json || extension == ".json" ? Format::JsonList : Format::Text;
}

RecordRun::RecordRun(const Options& options, const Globals& globals, std::string settings,
                     std::string heading, std::string label)
    : globals_(globals),
      format_(options.format(globals)),
      settings_(std::move(settings)),
      heading_(std::move(heading)),
      progress_(std::move(label)),
      input_(globals.text_file(options.file)),
      reader_(input_, globals.letters(), [this](const std::string& text) { say(text); }) {
  globals.refuse_fen("a file of positions");
  if (options.output.value_or("-") != "-") {
    output_.emplace(*options.output, format_ == Format::Epd ? FileKind::Epd : FileKind::Results);
  }
  if (output_ && output_->is_stream()) {
    stream_.emplace(output_->path());
  }
}

void RecordRun::say(const std::string& warning) {
  progress_.wipe();
  warn(warning);
}

Json RecordRun::json_label(const Record& record) {
  return {{"line", record.epd.line}, {"id", record.epd.id()}};
}

std::string RecordRun::text_label(const Record& record) {
  const std::string id = terminal_text(record.epd.id());
  return fmt::format("{:<6} {:<12}", record.epd.line, id.empty() ? "-" : id);
}

std::optional<Record> RecordRun::next() {
  std::optional<EpdReader::Line> line = reader_.next();
  if (!line) {
    return std::nullopt;
  }
  Record record = {{}, std::move(line->record), std::move(line->fault), input_.share_read()};
  if (!record.fault && output_ && !stream_) {
    const std::string source = source_of(record);
    if (!file_) {
      file_.emplace(*output_, fmt::format("{} format={} chess960={:d} input={:x} version={}",
                                          settings_, static_cast<int>(format_), globals_.chess960,
                                          checksum_of(source), QUADRILLE_VERSION));
    }
    // Only the first records are recalled, so none is out yet.
    if (const auto note = file_->recall(source)) {
      record.recalled = true;
      ++positions_;
      nodes_ += parse_integer<std::uint64_t>(*note).value_or(0);
    }
  }
  record.done = record.fault || record.recalled;
  return record;
}

bool RecordRun::skip(const Record& record) {
  if (record.fault) {
    ++bad_lines_;
    progress_.wipe();
    print_error("quadrille: {}\n", *record.fault);
  }
  if (record.fault || record.recalled) {
    share_done_ = record.share.value_or(0);
  }
  return record.fault || record.recalled;
}

std::string RecordRun::opening() const {
  return format_ == Format::JsonList ? "{\"positions\":[\n"
         : format_ == Format::Text   ? heading_
                                     : "";
}

void RecordRun::write(const std::string& source, const std::string& text, const std::string& note) {
  if (file_) {
    file_->add(source, text, note);
  } else if (stream_) {
    stream_->write(stream_->is_terminal() ? terminal_text(text) : text);
  } else {
    progress_.wipe();
    print_document(text);
  }
}

void RecordRun::add(const Record& record, std::string text, std::uint64_t nodes) {
  text.insert(0, positions_ == 0 ? opening() : format_ == Format::JsonList ? ",\n" : "");
  write(file_ ? source_of(record) : "", text, std::to_string(nodes));
  ++positions_;
  nodes_ += nodes;
  show(record, 1);
  share_done_ = record.share.value_or(0);
}

void RecordRun::show(const Record& record, double share) {
  const std::string count = fmt::format("{} done", positions_);
  if (record.share) {
    progress_.show(std::lerp(share_done_, *record.share, share), count);
  } else {
    progress_.show_count(count);
  }
}

Json RecordRun::summary(const CardSet& cards, bool complete) const {
  Json object = {{"done", positions_},
                 {"bad_lines", bad_lines_},
                 {"complete", complete},
                 {"nodes", nodes_},
                 {"seconds", stopwatch_.seconds()}};
  add_cycles(cards, object);
  return object;
}

/// Whatever ends the run, JSON that was begun is whole.
void RecordRun::close(const CardSet& cards, bool complete) {
  if (format_ == Format::JsonList && !(file_ && file_->recall("end"))) {
    write("end", fmt::format("{}\n],{}\n", positions_ == 0 ? opening() : "",
                             json_line(summary(cards, complete)).substr(1)));
  }
}

ExitStatus RecordRun::run(const CardSet& cards, const std::function<void()>& body) {
  try {
    body();
    // With no good line, an older output stays as it is.
    if (!output_ || stream_ || file_) {
      close(cards, true);
    }
    if (file_) {
      file_->finish();
    }
  } catch (const std::exception&) {
    if (file_ && file_->holds_work()) {
      say(fmt::format("the results so far are in {}, and the same command carries on",
                      file_->partial_path()));
    } else if (!file_ && positions_ > 0) {
      close(cards, false);
    }
    throw;
  }
  progress_.wipe();
  if (output_ && globals_.json) {
    print_json(summary(cards, true));
  } else if (output_ || format_ == Format::Text) {
    print_cycles(cards);
    print_output("{} {}, {} nodes in {:.3f} s\n", positions_,
                 positions_ == 1 ? "position" : "positions", nodes_, stopwatch_.seconds());
  }
  if (bad_lines_ > 0) {
    print_error("quadrille: {} {} could not be read, and the others are done\n", bad_lines_,
                bad_lines_ == 1 ? "line" : "lines");
  }
  return bad_lines_ > 0 ? BadInput : Success;
}

}  // namespace quadrille::cli
