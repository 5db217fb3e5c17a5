// A dialect with one example of each thing that a careless import gets wrong. After an edit, run
//   llvm-tblgen --dump-json Depot.td -o depot.json

include "Base.td"

def Depot : Dialect<"depot">;
class DepotOp<string word, list<Trait> list_ = []> : Op<Depot, word, list_>;

def Anything : TypeConstraint<CPred<"true">, "any type">;
def Shaped : TypeConstraint<Isa<"::mlir::ShapedType">, "shaped type">;
def Word : TypeConstraint<CPred<"$_self.isSignlessInteger(32)">, "32-bit signless integer", "$_builder.getI32Type()">;
def Text : AttrConstraint<Isa<"::mlir::StringAttr">, "string attribute", "::mlir::StringAttr">;
def Double : AttrConstraint<And<[
  Isa<"::mlir::FloatAttr">, CPred<"::llvm::cast<::mlir::FloatAttr>($_self).getType().isF64()">
]>, "64-bit float attribute", "::mlir::FloatAttr">;
def Long : AttrConstraint<And<[
  Isa<"::mlir::IntegerAttr">, CPred<"::llvm::cast<::mlir::IntegerAttr>($_self).getType().isSignlessInteger(64)">
]>, "64-bit signless integer attribute", "::mlir::IntegerAttr">;
class Holding<string class_> : AttrConstraint<And<[
  Isa<"::mlir::TypeAttr">, OnPart<"::llvm::cast<::mlir::TypeAttr>($_self).getValue()", Isa<class_>>
]>, "signature", "::mlir::TypeAttr">;
def AnyRegion : Region<CPred<"true">>;

def NoTerminator : NativeTrait<"NoTerminator">;
def NoEffects : SideEffectsTraitBase;
def NestedEffects : NativeTrait<"HasRecursiveMemoryEffects">;
def Writes : SideEffect;
def Symbol : InterfaceTrait<"SymbolOpInterface">;
def Function : InterfaceTrait<"FunctionOpInterface", [Symbol]>;

// Types and attributes

def Depot_Crate : TypeDef<Depot, "Crate", "crate", "crate"> {
  let traits = [InterfaceTrait<"MemRefElementTypeInterface">];
}
def Depot_Rack : TypeDef<Depot, "Rack", "rack", "rack"> {
  let parameters = (ins "::mlir::Type":$item);
  let assemblyFormat = "`<` $item `>`";
  let traits = [InterfaceTrait<"ShapedType">];
}
// Unqualified, its class hides MLIR's.
def Depot_Tuple : TypeDef<Depot, "Tuple", "tuple", "tuple">;
def Depot_Misnamed : TypeDef<Depot, "Misnamed", "a-b", "misnamed">;

def Access : EnumAttrInfo<"Access", "access", [
  EnumCase<"none", 0, "none">, EnumCase<"in", 1, "in">, EnumCase<"out", 2, "out">, EnumCase<"both", 3, "both">
]>, BitEnumBase { let separator = "|"; let printBitEnumPrimaryGroups = 0; }
def Care : EnumAttrInfo<"Care", "care", [
  EnumCase<"bit0", 1, "bit0">, EnumCase<"cold", 2, "cold">, EnumCase<"dry", 1, "dry">
]>, BitEnumBase;
def Sight : EnumAttrInfo<"Sight", "sight", [EnumCase<"plain", 0, "">, EnumCase<"hidden", 1, "hidden">]>;
// No flag has the bits of this case.
def Odd : EnumAttrInfo<"Odd", "odd", [EnumCase<"pair", 3, "pair">]>, BitEnumBase;

def Depot_Route : AttrDef<Depot, "Route", "route", "route"> {
  let parameters = (ins "Care":$care, "unsigned":$laps, "::llvm::ArrayRef<int64_t>":$stops);
  let assemblyFormat = "`<` struct(params) `>`";
}
def Depot_Weight : AttrDef<Depot, "Weight", "weight", "weight"> {
  let parameters = (ins "int64_t":$grams);
  let assemblyFormat = "`<` $grams `>`";
  let traits = [InterfaceTrait<"TypedAttr">];
}

// Effects

def Depot_PeekOp : DepotOp<"peek", [NoEffects]> { let results = (outs Word:$seen); }
def Depot_FillOp : DepotOp<"fill", [NestedEffects]> { let arguments = (ins OpVariable<Anything, "", [Writes]>:$bin); }
def Depot_TakeOp : DepotOp<"take", [NoEffects]> { let results = (outs OpVariable<Word, "", [Writes]>:$item); }
def Depot_CopyOp : DepotOp<"copy", [NestedEffects, InterfaceTrait<"MemoryEffectOpInterface">]>;
def Rings : SideEffectsTraitBase { let effects = [Writes]; }
def Depot_RingOp : DepotOp<"ring", [NoEffects, Rings]>;
class Touches<string what, string where = "::mlir::SideEffects::DefaultResource"> : SideEffect {
  string effect = "::mlir::MemoryEffects::" # what; string resource = where;
}
def Logs : SideEffectsTraitBase { let effects = [Touches<"Write", "::depot::Ledger">, Touches<"Read">]; }
def Depot_RepackOp : DepotOp<"repack", [Logs]> {
  let arguments = (ins OpVariable<Anything, "", [Touches<"Free">]>:$from);
  let results = (outs OpVariable<Anything, "", [Touches<"Allocate">]>:$to);
}
def Name : AttrConstraint<Isa<"::mlir::FlatSymbolRefAttr">, "name", "::mlir::FlatSymbolRefAttr">;
def Depot_FetchOp : DepotOp<"fetch", [InterfaceTrait<"CallOpInterface">]> {
  let arguments = (ins Name:$plan, Variadic<Anything>:$goods);
  let results = (outs Word:$count);
}
def Depot_GroupOp : DepotOp<"group", [NoEffects, NestedEffects, NoTerminator]> { let regions = (region AnyRegion:$body); }

// Symbols and functions

class Routine<string word, string signature> : DepotOp<word, [Function, NoTerminator]> {
  let arguments = (ins Text:$sym_name, Holding<signature>:$function_type);
  let regions = (region AnyRegion:$body);
}
def Depot_PlanOp : Routine<"plan", "::mlir::FunctionType">;
def Depot_OrderOp : Routine<"order", "::depot::RackType">;
def Depot_KernelOp : Routine<"kernel", "::mlir::FunctionType"> {
  let extraClassDeclaration = "::llvm::LogicalResult verifyBody();";
}
def Depot_SealOp : DepotOp<"seal", [NoEffects, InterfaceTrait<"SymbolOpInterface", [], ["canDiscardOnUseEmpty"]>]> {
  let arguments = (ins Text:$sym_name);
}

// Regions

class Holder<string word, Trait interface, string members = ""> : DepotOp<word, [NoTerminator, interface]> {
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$body attr-dict";
  let extraClassDeclaration = members;
}
defvar OwnDialect = [{ static StringRef getDefaultDialect() { return "depot"; } }];
def Depot_HallOp : Holder<"hall", InterfaceTrait<"OpAsmOpInterface">, OwnDialect>;
def Depot_YardOp : Holder<"yard", InterfaceTrait<"OpAsmOpInterface", [], ["getDefaultDialect"]>>;
def Depot_ShedOp : Holder<"shed", InterfaceTrait<"Audited">, OwnDialect>;
def Depot_MeshOp : Holder<"mesh", InterfaceTrait<"RegionKindInterface">>;
def Depot_LineOp : Holder<"line", InterfaceTrait<"RegionKindInterface">, [{
  static ::mlir::RegionKind getRegionKind(unsigned) { return ::mlir::RegionKind::SSACFG; }
}]>;

// Types of values

def Depot_MatchOp : DepotOp<"match", [AllElementTypesMatch<["a", "b"]>]> {
  let arguments = (ins TypeConstraint<Or<[Isa<"::mlir::ComplexType">, Isa<"::mlir::TensorType">]>, "numbers">:$a,
                   TypeConstraint<Or<[Isa<"::mlir::ComplexType">, Isa<"::mlir::FloatType">]>, "number">:$b);
}
def Depot_LoadOp : DepotOp<"load", [NativeTrait<"SameOperandsElementType">, AllElementTypesMatch<["a", "b"]>]> {
  let arguments = (ins Shaped:$a, Shaped:$b);
}
def Depot_UnpackOp : DepotOp<"unpack"> { let arguments = (ins TypeConstraint<Isa<"TupleType">, "tuple">:$a, Depot_Misnamed:$b); }
def Depot_SplitOp : DepotOp<"split", [InterfaceTrait<"OpAsmOpInterface">]> {
  let results = (outs Word:$low, Word:$high);
  let assemblyFormat = "attr-dict";
}

def Depot_ShipOp : DepotOp<"ship", [NativeTrait<"AttrSizedOperandSegments">]> {
  let arguments = (ins Variadic<Anything>:$goods, Variadic<Anything>:$papers, Variadic<Anything>:$seals);
  let assemblyFormat = [{
    `(` $goods `:` type($goods) `)` (`with` `(` $papers^ `:` type($papers) `)` `(` $seals `:` type($seals) `)`)? attr-dict
  }];
}

// Attributes and properties

def Depot_OpenOp : DepotOp<"open"> {
  let arguments = (ins Access:$access, Sight:$sight);
  let assemblyFormat = "$access `,` $sight attr-dict";
}
def Depot_TuneOp : DepotOp<"tune"> {
  let arguments = (ins Defaulted<Double, "0.1f">:$rate, Defaulted<Long, "1 << 3">:$size,
    Defaulted<AttrConstraint<CPred<"::llvm::cast<::mlir::StringAttr>($_self).getValue() == \"on\"">, "on",
                             "::mlir::StringAttr">, "", 1>:$mode);
  let assemblyFormat = "attr-dict";
}
// ODS writes it without its type, which the predicate does not give.
def Prime : AttrConstraint<CPred<"isPrime($_self)">, "prime", "::mlir::IntegerAttr"> { TypeConstraint valueType = Word; }
def Depot_CountOp : DepotOp<"count"> { let arguments = (ins Prime:$n); let assemblyFormat = "$n attr-dict"; }
def Depot_OddOp : DepotOp<"odd"> { let arguments = (ins Odd:$odd); let assemblyFormat = "$odd attr-dict"; }
def Depot_StockOp : DepotOp<"stock"> {
  let arguments = (ins Property<"int32_t">:$n, Property<"std::string">:$label, Property<"Pallet">:$pallet);
}
def Depot_ShiftOp : DepotOp<"shift"> {
  let arguments = (ins Property<"int64_t">:$by);
  let assemblyFormat = "prop-dict attr-dict";
}
def Depot_MoveOp : DepotOp<"move"> {
  let arguments = (ins _cls_UnitProp<>:$fast, _cls_UnitProp<>:$quiet, OptionalProp<"int64_t">:$limit,
                   Property<"int64_t", "3">:$crew);
  let assemblyFormat = "(`fast` $fast^) : (`slow`)? oilist(`quiet` $quiet | `limit` $limit) attr-dict";
}

// Definitions that the checker refuses

def Depot_CrossSumOp : DepotOp<"cross-sum"> { let arguments = (ins Word:$a); let assemblyFormat = "$a attr-dict"; }
def Depot_ClashOp : DepotOp<"clash"> {
  let arguments = (ins Word:$firstItem, Word:$first_item);
  let assemblyFormat = "$firstItem `,` $first_item attr-dict";
}
def Depot_SpacedOp : DepotOp<"two words", [NoTerminator]> { let regions = (region AnyRegion:$body); }
def Depot_InnerOp : DepotOp<"inner", [NativeTrait<"HasParent<SpacedOp>::Impl">]>;
def Depot_HookOp : DepotOp<"hook"> { let assemblyFormat = "attr-dict; fold"; }
