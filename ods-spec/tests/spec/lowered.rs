//! The programs that specs lower to. Both the derive and the loader run exactly these.

use ods_program::reflect::Reflect;
use ods_spec::{Source, lower};

fn programs(name: &str, text: &str) -> String {
    let dialect = ods_spec::check(&Source::new(name, text)).unwrap();
    let show = |program: &dyn Reflect| format!("{:#}\n", program.reflect());
    let parametric = dialect.types.iter().chain(&dialect.attributes);
    let mut all = show(&lower::dialect(&dialect));
    all.extend(dialect.enums.iter().map(|item| show(&lower::cases(item))));
    all.extend(parametric.map(|item| show(&lower::parametric(&dialect, item))));
    all.extend(dialect.ops.iter().map(|op| show(&lower::op(&dialect, op))));
    all
}

#[test]
fn demo() {
    insta::assert_snapshot!(programs("demo.ods", crate::DEMO));
}

#[test]
fn tour() {
    insta::assert_snapshot!(programs("tour.ods", include_str!("tour.ods")));
}
