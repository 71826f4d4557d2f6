qd_usb_pkg.sv
../common/qd_async_fifo.sv
qd_transfer_ender.sv
qd_usb_card.sv
