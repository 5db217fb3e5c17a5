func.func private @spellings(
    !quant.uniform<si8<-128:127>:f32, 0.1:0>,
    !quant.uniform<ui8<1:200>:f16, 2.0:3>,
    !quant.uniform<i8:bf16:0, {1.0, 2.0:-3}>,
    !quant.uniform<i4:f32:{0:1, 1:2}, {{1.0, 2.0:1}, {3.0, 4.0}}>,
    vector<2x!quant.any<u16>>,
    memref<2x!quant.any<i8<-8:7>:f32>>,
    !quant.calibrated<f32<-1.0:1.5>>)
