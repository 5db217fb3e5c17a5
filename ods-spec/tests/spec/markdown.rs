//! A doc comment shows as it is written.

use ods_spec::markdown::{as_text, without_html};

#[test]
fn angle_brackets_outside_code_are_no_tags() {
    for (doc, shown) in [
        ("Turns a tensor<f32>", "Turns a tensor\\<f32>"),
        ("- one\n\n  a <b> `<c>`", "- one\n\n  a \\<b> `<c>`"),
        ("```mlir\n!a<b>\n```", "```mlir\n!a<b>\n```"),
        ("text\n\n    code<b>", "text\n\n    code<b>"),
    ] {
        assert_eq!(as_text(doc, without_html).trim_end(), shown);
    }
}

#[test]
fn a_control_character_is_not_copied() {
    assert!(!as_text("a\0b\n```\n\0\n```", without_html).contains('\0'));
}
