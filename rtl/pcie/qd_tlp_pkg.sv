// Transaction layer packets (TLPs), as words in the order of the PCIe specification.
package qd_tlp_pkg;
  import qd_wire_pkg::*;
  import qd_pcie_pkg::*;

  typedef enum logic [4:0] {
    Memory = 5'b00000,
    LockedRead = 5'b00001,
    Completion = 5'b01010,
    LockedCompletion = 5'b01011
  } tlp_kind_e;

  typedef struct packed {
    logic       prefix,        has_data,     long_address;
    logic [4:0] kind;
    logic       tag_9;
    logic [2:0] traffic_class;
    logic       tag_8,         id_ordering;
    logic [1:0] hints;
    logic       digest,        poisoned;
    logic [1:0] attributes,    address_type;
    logic [9:0] length;                                     // 0 is 1024 words
  } tlp_head_t;

  typedef struct packed {
    logic [15:0] requester;
    logic [7:0]  tag;
    logic [3:0]  last_bytes, first_bytes;
  } tlp_origin_t;

  // A word address in BAR0.
  typedef logic [$clog2(BarBytes)-3:0] bar_address_t;
  typedef logic [CountBits-1:0] count_t;

  localparam int BufferBits = $clog2(BufferWords);

  // A non-posted request.
  typedef struct packed {
    tlp_head_t    head;
    tlp_origin_t  origin;
    logic         in_bar;
    bar_address_t address;
  } tlp_request_t;

  // No payload crosses a multiple of 128 bytes, which satisfies every Max_Payload_Size and read
  // completion boundary.
  localparam int BlockBits = 5;
  typedef logic [BlockBits:0] payload_t;

  function automatic payload_t left_in_block(logic [BlockBits-1:0] word);
    return payload_t'(2 ** BlockBits) - payload_t'(word);
  endfunction

  // A TLP to send. Its payload is read from consecutive addresses of BAR0.
  typedef struct packed {
    word_t [3:0]  header;
    bar_address_t source;
    payload_t     words;
  } tlp_descriptor_t;

  // A payload's lowest byte is at the top of its word.
  function automatic word_t swap_bytes(word_t word);
    return {word[7:0], word[15:8], word[23:16], word[31:24]};
  endfunction

  function automatic bar_address_t address_of(int byte_offset);
    return bar_address_t'(byte_offset / 4);
  endfunction

  function automatic logic in_window(bar_address_t address, int window);
    return address >> BufferBits == address_of(window) >> BufferBits;
  endfunction

endpackage
