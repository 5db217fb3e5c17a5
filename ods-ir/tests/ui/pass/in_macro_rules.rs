macro_rules! dialect {
    () => {
        #[derive(ods_ir::Dialect)]
        #[ods(inline = "dialect twice; op A;")]
        pub struct Twice;
    };
}

mod one {
    dialect!();
}

mod other {
    dialect!();
}

fn main() {
    ods_ir::Context::new().register::<one::Twice>();
    ods_ir::Context::new().register::<other::Twice>();
}
