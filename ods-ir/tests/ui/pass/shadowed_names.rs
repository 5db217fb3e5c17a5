//! The author has shadowed the prelude, our types and the primitives.
#![no_implicit_prelude]
#![allow(dead_code, non_camel_case_types, unused_macros)]

struct Option;
struct Result;
struct Vec;
struct Box;
struct Some;
struct None;
struct Ok;
struct Err;
struct Default;
struct Value;
struct Type;
struct Ir;
struct str;
struct bool;
struct u8;
struct u32;
struct i32;
struct usize;
mod core {}
mod std {}
mod rt {}
macro_rules! vec { () => {}; }

#[derive(::ods_ir::Dialect)]
#[ods(inline = r#"
    dialect shade;
    enum Clone { Copy, From }
    flags Into { A, B }
    trait Hash;
    type List { param context: List<AnyType>; param parameters: Optional<I32Attr>;
        format `<` `[` $context `]` (`,` $parameters^)? `>`; }
    op Make: Hash {
        operand ir: Optional<AnyType>;
        operand builder: Variadic<AnyType>;
        operand draft: I32;
        attr value: StrAttr;
        attr context: Optional<Clone>;
        attr type: Into;
        attr gen: BoolAttr;
        attr new: I32Attr;
        attr crate: I32Attr;
        result op: I32;
        result id: AnyType;
    }
"#)]
pub struct Shade;

fn main() {}
