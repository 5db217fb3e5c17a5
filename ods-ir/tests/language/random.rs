//! Random ops find nothing in sound dialects, and find each kind of fault in unsound ones.

use std::ops::Range;

use ods_ir::testing::check_random_ops;
use ods_ir::{Context, Dialect};

use crate::frozen::{base::Base, every::Every};
use crate::pitfalls::Pitfalls;

/// `ODS_SEEDS=5000` makes a longer search.
fn seeds() -> Range<u64> {
    0..std::env::var("ODS_SEEDS").map_or(20, |count| count.parse().unwrap())
}

#[track_caller]
fn assert_sound<D: Dialect>() {
    let coverage = check_random_ops::<D>(&Context::new(), seeds()).unwrap();
    println!("{coverage}");
    assert_eq!(coverage.ops_without_instance(), [""; 0]);
    assert_eq!(coverage.ops_without_custom_instance(), [""; 0]);
}

#[test]
fn builtin_ops_read_back() {
    assert_sound::<ods_ir::builtin::Builtin>();
}

#[test]
fn every_construct_reads_back() {
    assert_sound::<Base>();
    assert_sound::<Every>();
}

#[test]
fn pitfalls_read_back() {
    assert_sound::<Pitfalls>();
}

mod corners {
    #[derive(ods_ir::Dialect)]
    #[ods(inline = r#"dialect corner;
        type Sizes {
            param whole: List<I32Attr>;
            param parts: Optional<List<F32Attr>>;
            format `<` struct(params) `>`;
        }
        constraint Whole = Sizes & hook "sizes with a whole part";
        op Need { operand sizes: Whole; }
        attribute Domain { param set: IntegerSetAttr; }
        op Hold { operand sizes: Sizes; attr domain: Domain; format $sizes $domain attr-dict `:` type($sizes); }"#)]
    pub(super) struct Corners;

    impl ods_ir::hooks::TypeConstraint for Whole {
        fn accepts(ctx: &ods_ir::Context, ty: ods_ir::Type) -> bool {
            SizesType::cast(ctx, ty).is_some_and(|sizes| !sizes.whole(ctx).is_empty())
        }
    }
}

/// Lists in a `struct`, an op that needs a member in one, and an integer set's `>=` in a body.
#[test]
fn corners_read_back() {
    assert_sound::<corners::Corners>();
}

fn failure<D: Dialect>(seeds: Range<u64>) -> String {
    check_random_ops::<D>(&Context::new(), seeds)
        .unwrap_err()
        .to_string()
}

mod lossy {
    use ods_ir::Type;
    use ods_ir::hooks::CustomSyntax;
    use ods_ir::syntax::{CustomParser, CustomPrinter, ParseResult};

    #[derive(ods_ir::Dialect)]
    #[ods(
        inline = "dialect lossy; op Step { attr by: I32Attr; format custom<Magnitude>($by) attr-dict; }"
    )]
    pub(super) struct Lossy;

    /// Forgets the sign.
    impl CustomSyntax for Magnitude {
        fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
            let by = parser.parse_attribute_of_type(Type::I32)?;
            parser.set_attribute(0, by)
        }

        fn print(printer: &mut CustomPrinter<'_, '_>) {
            let fields = printer.fields();
            let by = fields
                .attribute(0)
                .and_then(|by| by.as_i64(fields.context()));
            printer.write_integer(by.unwrap_or_default().abs());
        }
    }
}

#[test]
fn a_lossy_hook_is_found_again_from_its_seed() {
    let message = failure::<lossy::Lossy>(0..50);
    let (start, rest) = message.split_once(": ").unwrap();
    let seed = start
        .strip_prefix("'lossy.step' failed with seed ")
        .unwrap()
        .parse()
        .unwrap();
    assert!(
        rest.starts_with("its custom form reads back as other IR"),
        "{message}"
    );
    assert!(rest.contains("\"lossy.step\"() <{by = -"), "{message}");
    assert_eq!(failure::<lossy::Lossy>(seed..seed + 1), message);
}

mod lossy_type {
    use ods_ir::Attribute;
    use ods_ir::hooks::CustomSyntax;
    use ods_ir::syntax::{CustomParser, CustomPrinter, ParseResult};

    #[derive(ods_ir::Dialect)]
    #[ods(
        inline = "dialect lossy; type Lock { param open: BoolAttr; format `<` custom<Shut>($open) `>`; }"
    )]
    pub(super) struct LossyType;

    /// Writes every lock as shut.
    impl CustomSyntax for Shut {
        fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
            parser.expect_keyword("shut")?;
            parser.set_attribute(0, Attribute::bool(false))
        }

        fn print(printer: &mut CustomPrinter<'_, '_>) {
            printer.write("shut");
        }
    }
}

#[test]
fn a_lossy_type_is_found() {
    let message = failure::<lossy_type::LossyType>(0..20);
    assert!(message.starts_with("'!lossy.lock' failed"), "{message}");
    assert!(
        message.contains("`!lossy.lock<shut>` reads back with other parameters"),
        "{message}"
    );
}

mod trusting {
    use ods_ir::hooks::Verify;
    use ods_ir::{Diagnostic, Ir};

    #[derive(ods_ir::Dialect)]
    #[ods(inline = "dialect trusting; op Body { region body: SizedRegion<1>; verify; }")]
    pub(super) struct Trusting;

    /// Takes it for granted that the block has an op, which is verified only later.
    impl Verify for BodyOp {
        fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
            let block = ir.entry_block(self.body(ir)).unwrap();
            ir.last_op(block).map(|_| Ok(())).expect("no terminator")
        }
    }
}

#[test]
fn a_hook_that_panics_on_an_invalid_op_is_found() {
    let message = failure::<trusting::Trusting>(0..50);
    assert!(
        message.contains("verifying panicked: no terminator"),
        "{message}"
    );
    assert!(message.contains("\"trusting.body\"() ({"), "{message}");
}

mod untested {
    #[derive(ods_ir::Dialect)]
    #[ods(inline = "dialect untested;
        op Never { operand x: VectorOf<F32>; result y: I32; require type($y) = element(type($x)); }
        op Generic { operand x: I32; format $x attr-dict when count($x) = 2; }
        op Plain;")]
    pub(super) struct Untested;
}

#[test]
fn what_was_not_tested_is_reported() {
    let coverage = check_random_ops::<untested::Untested>(&Context::new(), 0..2).unwrap();
    assert_eq!(coverage.ops_without_instance(), ["untested.never"]);
    assert_eq!(coverage.ops_without_custom_instance(), ["untested.generic"]);
    let table = coverage.to_string();
    assert!(
        table.contains("untested.never (last refused with: 'untested.never' op failed to verify"),
        "{table}"
    );
}
