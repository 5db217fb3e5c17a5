// flags: --split-input-file --verify-diagnostics
// expected-error @+1 {{illegal storage type size: 64}}
func.func private @f(!quant.uniform<i64:f32, 1.0>)

// -----

// expected-error @+1 {{illegal storage type prefix}}
func.func private @f(!quant.uniform<x8:f32, 1.0>)

// -----

// expected-error @+1 {{illegal storage type minimum: -200}}
func.func private @f(!quant.any<i8<-200:7>>)

// -----

// expected-error @+1 {{illegal storage min and storage max: (9:7)}}
func.func private @f(!quant.any<i8<9:7>>)

// -----

// expected-error @+1 {{out of expressed type range}}
func.func private @f(!quant.uniform<i8:f16, 1.0e30>)

// -----

// expected-error @+1 {{expected floating point literal}}
func.func private @f(!quant.uniform<i8:f32, {1.0}>)

// -----

// expected-error @+1 {{illegal quantized dimension: -1}}
func.func private @f(!quant.uniform<i8:f32:-1, {1.0}>)

// -----

// expected-error @+1 {{these scales have another shape}}
func.func private @f(!quant.uniform<i8:f32:{0:1}, {{1.0}, {1.0, 2.0}}>)

// -----

// expected-error @+1 {{illegal min and max}}
func.func private @f(!quant.calibrated<f32<1.0:1.0>>)
