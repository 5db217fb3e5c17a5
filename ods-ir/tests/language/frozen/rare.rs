//! The dialect with the rarer constructs, its hook, and what its ops accept.

use ods_ir::hooks::CustomSyntax;
use ods_ir::syntax::{CustomFields, CustomParser, CustomPrinter, ParseResult};
use ods_ir::{Attribute, Builder, Context, Ir, Order, Source, Type};

#[derive(ods_ir::Dialect)]
#[ods(spec = "rare.ods")]
pub(crate) struct Rare;

impl CustomSyntax for Length {
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {
        parser.expect_keyword("length")?;
        let (ctx, length) = (parser.context(), parser.parse_integer()?);
        let start = parser.attribute(0).and_then(|start| start.as_i64(ctx));
        let end = start.and_then(|start| start.checked_add(length.try_into().ok()?));
        let end = end.ok_or_else(|| parser.error("the span is too long"))?;
        parser.set_attribute(1, Attribute::integer(ctx, Type::I64, end))
    }

    fn print(printer: &mut CustomPrinter<'_, '_>) {
        let length = length(&printer.fields()).unwrap_or_default();
        printer.write("length ");
        printer.write_integer(length);
    }

    fn fits(fields: &CustomFields<'_>) -> bool {
        length(fields).is_some()
    }
}

fn length(fields: &CustomFields<'_>) -> Option<i64> {
    let value = |argument| fields.attribute(argument)?.as_i64(fields.context());
    value(1)?.checked_sub(value(0)?)
}

fn context() -> Context {
    let mut context = Context::new();
    context.register::<Rare>();
    context
}

#[test]
fn its_text_prints_back() {
    let text = r#"module {
  rare.routine @main(%arg0: i32, %arg1: tensor<2x3xf32>) {
    rare.span 2 length 3
    %0 = rare.blend %arg1 : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %low, %high = "rare.meet"(%0, %arg1) : (tensor<2x3xf32>, tensor<2x3xf32>) -> (i32, i32)
    %1 = rare.column %arg0 : i32
    %2 = "rare.fork"(%arg0) ({
    ^bb0(%arg2: index, %arg3: i32):
      base.end %arg2 : index
    }) : (i32) -> index
    rare.gather %1, %2 : tensor<?x1xi32>, index stop
    base.end
  }
}"#;
    let (ir, module) = Ir::parse(context().into(), Source::new("rare.mlir", text)).unwrap();
    ir.verify(module).unwrap();
    assert_eq!(ir.display(module).to_string().trim_end(), text);
    assert_eq!(ir.find_all::<SpanOp>(module, Order::Pre)[0].end(&ir), 5);
}

#[test]
fn literals_keep_their_values() {
    let mut ir = Ir::new(context().into());
    let op = DefaultsOp::new(&mut Builder::new(&mut ir));
    assert_eq!(
        (op.small(&ir), op.large(&ir), op.many(&ir)),
        (-0.0025, 1000.0, 1000)
    );
    assert_eq!((&*op.quoted(&ir), &*op.target(&ir)), ("a \"b\"", "main"));
    assert_eq!(op.sizes(&ir).to_vec(), [1, 2]);
    assert_eq!(op.extras(&ir).as_dictionary(&ir).map(<[_]>::len), Some(0));
}

#[test]
fn comparisons_keep_their_meaning() {
    let mut ir = Ir::new(context().into());
    let accepted = (0..10).filter(|&n| {
        let op = BetweenOp::new(&mut Builder::new(&mut ir), n);
        ir.verify(op.id()).is_ok()
    });
    assert_eq!(Vec::from_iter(accepted), [1, 2, 3, 5, 6, 7]);
}
