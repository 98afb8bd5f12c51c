bt_add_test(pdf bt_pdf)
