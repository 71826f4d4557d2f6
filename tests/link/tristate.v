// Yosys leaves a tristate pin as this internal cell, which it writes out with no behaviour.
module \$_TBUF_ (
    input A, E,
    output Y
);
  assign Y = E ? A : 1'bz;
endmodule
