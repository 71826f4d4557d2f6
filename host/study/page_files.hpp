// The files of the report's page, which the build puts into the program.
#pragma once

#include <string_view>

namespace quadrille::study::page_files {

std::string_view markup();
std::string_view script();
/// Chart.js, with its licence notice. Empty if the build did not find it.
std::string_view chart_library();

}  // namespace quadrille::study::page_files
