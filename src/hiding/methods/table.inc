// One line a method: METHOD(x) names `HidingMethod x_method()`, defined in x.cpp. The first is the default.
METHOD(cuckoo)
METHOD(gsa)
METHOD(dsr)
METHOD(coa4arh)
METHOD(pbse_qp_icoa)
