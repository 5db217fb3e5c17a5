//! The passes `cse`, `symbol-dce` and `view-op-graph`.

use super::{assert_ir, assert_rewrites, find, parse, run_passes};
use crate::Order;
use crate::pass::ViewOpGraph;

#[test]
fn cse_merges_equal_pure_ops_and_nothing_else() {
    let distinct = r#"
        %0 = "k.add"(%a, %b) : (i32, i32) -> i32
        %1 = "k.add"(%a, %b) {tag} : (i32, i32) -> i32
        %2 = "k.neg"(%a, %b) : (i32, i32) -> i32
        %3 = "k.neg"(%b, %a) : (i32, i32) -> i32
        %4 = "k.neg"(%a, %b) : (i32, i32) -> i64
        %5 = "t.unknown"() : () -> i32
        %6 = "t.unknown"() : () -> i32
        "t.use"(%0, %1, %2, %3, %4, %5, %6) : (i32, i32, i32, i32, i64, i32, i32) -> ()"#;
    let repeated = r#"
        %7 = "k.add"(%b, %a) : (i32, i32) -> i32
        %unused = "k.neg"(%7) : (i32) -> i32
        "k.return"(%7) : (i32) -> ()"#;
    let after = format!(r#"{distinct} "k.return"(%0) : (i32) -> ()"#);
    assert_rewrites("cse", &format!("{distinct}{repeated}"), &after);
}

#[test]
fn cse_follows_dominance() {
    let text = |in_tail: &str| {
        format!(
            r#"  "t.br"()[^left, ^right] : () -> ()
               ^tail:
                 {in_tail}
               ^left:
                 %l = "k.neg"(%a) : (i32) -> i32
                 "t.br"(%l)[^join] : (i32) -> ()
               ^right:
                 %r = "k.neg"(%a) : (i32) -> i32
                 "t.br"(%r)[^join, ^tail] : (i32) -> ()
               ^join:
                 %j = "k.neg"(%a) : (i32) -> i32
                 "k.return"(%j) : (i32) -> ()"#
        )
    };
    assert_rewrites(
        "cse",
        &text(r#"%t = "k.neg"(%a) : (i32) -> i32  "k.return"(%t) : (i32) -> ()"#),
        &text(r#""k.return"(%r) : (i32) -> ()"#),
    );
}

#[test]
fn cse_enters_only_regions_that_cannot_be_isolated() {
    let own = r#"%own = "k.neg"(%a) : (i32) -> i32  "t.use"(%own) : (i32) -> ()"#;
    let text = |in_island: &str| {
        format!(
            r#"%0 = "k.neg"(%a) : (i32) -> i32
               "t.unregistered"() ({{ {own} }}) : () -> ()
               "k.island"() ({{ {in_island} }}) : () -> ()
               "k.return"(%0) : (i32) -> ()"#
        )
    };
    assert_rewrites("cse", &text(own), &text(r#""t.use"(%0) : (i32) -> ()"#));
}

#[test]
fn cse_compares_regions() {
    let scope = |name: &str, outside: &str| {
        format!(
            r#"%{name} = "k.scope"() ({{ ^b(%x: i32):
                 %sum = "k.add"(%x, {outside}) : (i32, i32) -> i32
                 "k.return"(%sum) : (i32) -> ()
               }}) : () -> i32
            "#
        )
    };
    let distinct = scope("0", "%a") + &scope("1", "%b") + &scope("2", "%x");
    let end = |last| format!(r#""k.return"(%0, %1, %2, {last}) : (i32, i32, i32, i32) -> ()"#);
    assert_rewrites(
        "cse",
        &format!("{distinct}{}{}", scope("3", "%a"), end("%3")),
        &format!("{distinct}{}", end("%0")),
    );
}

#[test]
fn cse_replaces_an_earlier_use_in_a_graph() {
    let negate = |name| format!("%{name} = \"k.neg\"() : () -> i32\n");
    let user = |name| format!("\"t.use\"(%0, %{name}) : (i32, i32) -> ()\n");
    let (ir, root) = run_passes("cse", &(user(1) + &negate(0) + &negate(1)));
    assert_ir(&ir, root, &(user(0) + &negate(0)));
}

#[test]
fn symbol_dce_keeps_what_is_visible_or_reached() {
    let symbol = |name: &str, visibility: &str, uses: &str| {
        format!(
            r#""k.func"() <{{sym_name = "{name}", sym_visibility = "{visibility}"}}>
                 ({{ "t.r"() ({{ "t.use"() {{uses = [{uses}]}} : () -> () }}) : () -> () }}) : () -> ()
            "#
        )
    };
    let text = [
        symbol("public", "public", "@called, @inner::@reached"),
        symbol("called", "private", "@indirect"),
        symbol("indirect", "private", ""),
        symbol("ping", "private", "@pong"),
        symbol("pong", "nested", "@ping"),
        format!(
            r#"module @inner attributes {{sym_visibility = "private"}} {{ {} {} }}"#,
            symbol("reached", "nested", ""),
            symbol("called", "nested", ""),
        ),
        format!(
            "module @open {{ {} {} }}",
            symbol("seen", "nested", ""),
            symbol("unseen", "private", "")
        ),
    ];
    let (ir, root) = run_passes("symbol-dce", &text.concat());
    let left: Vec<_> = ir
        .walk(root, Order::Pre)
        .filter_map(|op| ir.symbol_name(op))
        .collect();
    assert_eq!(
        left,
        ["public", "called", "indirect", "inner", "reached", "open"]
    );
}

#[test]
fn a_picture_has_clusters_dashed_order_and_escaped_text() {
    let (ir, root) = parse(
        r#"%outside = "t.outside"() : () -> i32
           "t.root"() ({
           ^entry(%x: tensor<1x2x3x4x5x6x7x8xf32>):
             %0:2 = "t.\22]; &lt;\0A"(%x, %outside) {"a\\" = "\22"} : (tensor<1x2x3x4x5x6x7x8xf32>, i32) -> (i32, !k.token)
             "t.br"(%0#1)[^next] : (!k.token) -> ()
           ^next:
             "t.r"(%0#0) ({ "t.x"() : () -> () }) : (i32) -> ()
           }) : () -> ()"#,
    );
    let dot = ViewOpGraph::default().to_dot(&ir, find(&ir, root, "t.root"));
    let body: Vec<&str> = dot.lines().skip(4).collect();
    insta::assert_snapshot!(body.join("\n"), @r#"
      subgraph cluster_0 {
        graph [label = "t.root\l", style = rounded];
        subgraph cluster_1 {
          graph [label = "^bb0", style = dotted];
          n2 [label = "argument #0", shape = ellipse];
          n3 [label = "t.\"]; &amp;lt;\\0A\la\\ = \"\\22\"\l"];
          n4 [label = "t.br\l"];
        }
        subgraph cluster_5 {
          graph [label = "^bb1", style = dotted];
          n5 [shape = point, fillcolor = black];
          subgraph cluster_6 {
            graph [label = "", style = rounded];
            n6 [label = "t.r\l", fillcolor = gray90];
            n7 [label = "t.x\l"];
          }
        }
      }
      n2 -> n3 [label = " tensor<1x2x3x4x5x6x7..."];
      n3 -> n4 [style = dashed];
      n4 -> n5 [style = bold];
      n3 -> n6 [label = " i32"];
    }
    "#);
}

#[test]
fn symbol_dce_keeps_what_a_table_or_an_inner_table_may_name() {
    let private =
        |name| format!(r#"module @{name} attributes {{sym_visibility = "private"}} {{}}"#);
    let text = format!(
        r#"module attributes {{t.entry = @entry}} {{
            {} {} {} {} {}
            module @inner {{ {} "t.use"() {{a = [@outer, @hidden]}} : () -> () }}
            "t.holder"() ({{ module {{ "t.use"() {{a = #t.a<@far>}} : () -> () }} }}) : () -> ()
            module @dead attributes {{sym_visibility = "private"}} {{ "t.use"() {{a = @unused}} : () -> () }}
        }}"#,
        private("entry"),
        private("outer"),
        private("hidden"),
        private("far"),
        private("unused"),
        private("hidden"),
    );
    let (ir, root) = run_passes("symbol-dce", &text);
    let left = Vec::from_iter(
        ir.walk(root, Order::Pre)
            .filter_map(|op| ir.symbol_name(op)),
    );
    assert_eq!(left, ["entry", "outer", "far", "inner", "hidden"]);
}

#[test]
fn a_reference_is_not_merged_with_one_in_another_table() {
    let reference = |name: &str| {
        format!(
            r#"{name} = "c.const"() <{{value = @g}}> : () -> i32  "t.use"({name}) : (i32) -> ()"#
        )
    };
    let (outer, inner) = (reference("%0"), reference("%1"));
    let body = format!(r#"{outer} "k.table"() ({{ {inner} }}) : () -> () "k.return"() : () -> ()"#);
    assert_rewrites("cse,canonicalize", &body, &body);
}
