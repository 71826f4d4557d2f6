qd_usb_pkg.sv
../common/qd_crossing.sv
qd_transfer_ender.sv
qd_usb_card.sv
