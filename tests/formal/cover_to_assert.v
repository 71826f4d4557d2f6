// A Yosys techmap. A cover is reached when the assertion that it never is fails.
module \$cover (input A, input EN);
  \$assert _TECHMAP_REPLACE_ (.A(!A), .EN(EN));
endmodule
