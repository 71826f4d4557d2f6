# Copies qd_forwarding_ram from INPUT to OUTPUT with one more register before its write port.
file(READ ${INPUT} ram)
string(FIND "${ram}" "\n);\n" ports_end)
math(EXPR ports_end "${ports_end} + 4")
string(SUBSTRING "${ram}" 0 ${ports_end} ports)
string(SUBSTRING "${ram}" ${ports_end} -1 body)
string(REGEX REPLACE "([ (])write_(i|address_i|data_i)" "\\1late_\\2" body "${body}")
string(REGEX REPLACE "\\.write_(i|address_i|data_i)," ".write_\\1(late_\\1)," body "${body}")
file(WRITE ${OUTPUT} "${ports}
  logic late_i;
  logic [AddressBits-1:0] late_address_i;
  logic [Width-1:0] late_data_i;
  always_ff @(posedge clk_i) {late_i, late_address_i, late_data_i} <= {write_i, write_address_i, write_data_i};
${body}")
