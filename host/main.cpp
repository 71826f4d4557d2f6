#include "cli/run.hpp"

int main(int argc, char** argv) { return quadrille::cli::run(argc, argv); }
