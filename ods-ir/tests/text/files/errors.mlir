"t.op"(%ghost) : (i8) -> ()
// expected-error@-1 {{use of undeclared SSA value name}}

// -----

%a = "t.op"() : () -> i8 // expected-note {{previously defined here}}
%a = "t.op"() : () -> i8
// expected-error@-1 {{redefinition of SSA value '%a'}}

// -----

%a = "t.op"() : () -> i8 // expected-note {{prior use here}}
"t.op"(%a) : (i1) -> ()
// expected-error@-1 {{use of value '%a' expects different type than prior uses: 'i1' vs 'i8'}}

// -----

"t.op"(%a) : (i1) -> () // expected-note {{previously used here with type 'i1'}}
%a = "t.op"() : () -> i8
// expected-error@-1 {{definition of SSA value '%a#0' has type 'i8'}}

// -----

%a = "t.op"() : () -> i8
"t.op"(%a#1) : (i8) -> ()
// expected-error@-1 {{reference to invalid result number}}

// -----

"t.op"() ({ %a = "t.op"() : () -> i8 }) : () -> ()
"t.op"(%a) : (i8) -> ()
// expected-error@-1 {{use of undeclared SSA value name}}

// -----

%a = "t.op"() : () -> ()
// expected-error@-1 {{cannot name an operation with no results}}

// -----

%a:0 = "t.op"() : () -> ()
// expected-error@-1 {{expected named operation to have at least 1 result}}

// -----

%a:4000000000 = "t.op"() : () -> i8
// expected-error@-1 {{operation defines 1 results but was provided 4000000000 to bind}}

// -----

%a "t.op"() : () -> i8
// expected-error@-1 {{expected '=' after SSA name}}

// -----

"t.op"(%a) : () -> ()
// expected-error@-1 {{expected 1 operand type but had 0}}

// -----

"t.op"() : i8
// expected-error@-1 {{expected function type}}

// -----

"t.op"() ({ "t.br"()[^nowhere] : () -> () }) : () -> ()
// expected-error@-1 {{reference to an undefined block}}

// -----

"t.op"() ({ ^twice: ^twice: }) : () -> ()
// expected-error@-1 {{redefinition of block '^twice'}}

// -----

"t.op"() ({ ^self: "builtin.module"()[^self] : () -> () }) : () -> ()
// expected-error@-1 {{successors in non-terminator}}

// -----

""() : () -> ()
// expected-error@-1 {{empty operation name is invalid}}

// -----

"builtin.modul"() : () -> ()
// expected-error@-1 {{does not allow unknown operations; did you mean 'builtin.module'?}}

// -----

modul {}
// expected-error@-1 {{custom op 'modul' is unknown (tried 'builtin.modul' as well); did you mean 'builtin.module'?}}

// -----

t.op
// expected-error@-1 {{Dialect `t' not found for custom op 't.op'}}

// -----

"builtin.module"() <{sym_nam = "a"}> ({^b:}) : () -> ()
// expected-error@-1 {{unknown property `sym_nam`; did you mean `sym_name`?}}

// -----

"builtin.module"() <{sym_name = 1}> ({^b:}) : () -> ()
// expected-error@-1 {{Invalid attribute `sym_name` in property conversion: 1 : i64}}

// -----

"builtin.module"() <1> ({^b:}) : () -> ()
// expected-error@-1 {{expected DictionaryAttr to set properties}}

// -----

"builtin.module"() <{sym_name = "a"}> ({^b:}) {sym_name = "b"} : () -> ()
// expected-error@-1 {{attribute 'sym_name' occurs more than once in the attribute list}}

// -----

"t.op"() : () -> () loc(#never)
// expected-error@-1 {{operation location alias was never defined}}

// -----

// expected-error@+1 {{expected location, but found '1 : i64'}}
"t.op"() : () -> () loc(#number)
#number = 1
