// Just enough classes to give records the shape that ODS's have, so that the tests need no MLIR.

def ins; def outs; def region; def successor; def InferTypeOpInterface;

class Dialect<string n> { string name = n; string cppNamespace = "::" # n; string summary = ""; }

class Kind;
def PredCombinerAnd : Kind; def PredCombinerOr : Kind; def PredCombinerNot : Kind;
def PredCombinerSubstLeaves : Kind;
class Pred;
class CPred<string text> : Pred { string predExpr = text; }
class Joined<Kind k, list<Pred> c> : Pred { Kind kind = k; list<Pred> children = c; }
class And<list<Pred> c> : Joined<PredCombinerAnd, c>;
class Or<list<Pred> c> : Joined<PredCombinerOr, c>;
class Neg<Pred p> : Joined<PredCombinerNot, [p]>;
class OnPart<string part, Pred p> : Joined<PredCombinerSubstLeaves, [p]> {
  string pattern = "$_self"; string replacement = part;
}
class Isa<string c> : CPred<"::llvm::isa<" # c # ">($_self)">;

class Constraint<Pred p, string s> { Pred predicate = p; string summary = s; }
class TypeConstraint<Pred p, string s, string builder = ""> : Constraint<p, s> {
  string builderCall = builder; string cppType = "::mlir::Type";
}
class Variadic<TypeConstraint t> : TypeConstraint<t.predicate, ""> { TypeConstraint baseType = t; }
class Optional<TypeConstraint t> : TypeConstraint<t.predicate, ""> { TypeConstraint baseType = t; }
class AttrConstraint<Pred p, string s, string stored> : Constraint<p, s> { string storageType = stored; }
class Defaulted<AttrConstraint a, string value, bit optional = 0>
    : AttrConstraint<a.predicate, a.summary, a.storageType> {
  AttrConstraint baseAttr = a; string defaultValue = value; bit isOptional = optional;
}
class SideEffect;
class OpVariable<Constraint c, string s, list<SideEffect> effects = []> {
  Constraint constraint = c; string summary = s; list<SideEffect> decorators = effects;
}
class Property<string stored, string value = ""> { string storageType = stored; string defaultValue = value; }
class _cls_UnitProp : Property<"bool", "false">;
class OptionalProp<string stored> : Property<"std::optional<" # stored # ">", "std::nullopt">;
class Region<Pred p> : Constraint<p, "">;

class EnumCase<string s, int v, string word> { string symbol = s; int value = v; string str = word; }
class EnumInfo<string name, list<EnumCase> cases> {
  string className = name; string cppNamespace = "::shop"; int bitwidth = 32;
  list<EnumCase> enumerants = cases;
}
class EnumAttrInfo<string name, string s, list<EnumCase> cases>
    : EnumInfo<name, cases>, AttrConstraint<Isa<"::shop::" # name # "Attr">, s, "::shop::" # name # "Attr"> {
  bit genSpecializedAttr = 1;
}
class BitEnumBase {
  string separator = ","; bit printBitEnumPrimaryGroups = 1; bit printBitEnumQuoted = 1;
}

class AttrOrTypeParameter<string type, string value> { string cppType = type; string defaultValue = value; }
class Trait;
class AttrOrTypeDef<Dialect d, string cls, string word> {
  Dialect dialect = d; string cppClassName = cls; string cppNamespace = d.cppNamespace;
  string mnemonic = word; dag parameters = (ins); string assemblyFormat = ?;
  bit hasCustomAssemblyFormat = 0; bit genVerifyDecl = 0; list<Trait> traits = [];
}
class TypeDef<Dialect d, string name, string word, string s>
    : TypeConstraint<Isa<d.cppNamespace # "::" # name # "Type">, s>, AttrOrTypeDef<d, name # "Type", word> {
  let cppType = d.cppNamespace # "::" # name # "Type";
}
class AttrDef<Dialect d, string name, string word, string s>
    : AttrConstraint<Isa<d.cppNamespace # "::" # name # "Attr">, s, d.cppNamespace # "::" # name # "Attr">,
      AttrOrTypeDef<d, name # "Attr", word> {
  string cppType = storageType;
}
class EnumAttr<EnumInfo e> { EnumInfo enum = e; }

class TraitList<list<Trait> list_> : Trait { list<Trait> traits = list_; }
class NativeTrait<string name> : Trait { string trait = name; string cppNamespace = "::mlir::OpTrait"; }
class InterfaceTrait<string name, list<Trait> bases = [], list<string> declared = []>
    : NativeTrait<name # "::Trait"> {
  list<Trait> baseInterfaces = bases; list<string> alwaysOverriddenMethods = declared;
}
class SideEffectsTraitBase : InterfaceTrait<"MemoryEffectOpInterface"> { list<SideEffect> effects = []; }
class PredTrait<string s, Pred p> : Trait { string summary = s; Pred predicate = p; }
class AllTypesMatch<list<string> names>
    : PredTrait<"all of {" # !interleave(names, ", ") # "} have same type", CPred<"true">> {
  list<string> values = names;
}
class AllElementTypesMatch<list<string> names> : PredTrait<"the elements agree", CPred<"true">> {
  list<string> values = names;
}
class TypesMatchWith<string s, string from, string to, string how>
    : PredTrait<s, CPred<"std::equal_to<>()(a, b)">> {
  string lhs = from; string rhs = to; string transformer = how;
}

class Op<Dialect d, string word, list<Trait> list_ = []> {
  Dialect opDialect = d; string opName = word; string cppNamespace = d.cppNamespace;
  list<Trait> traits = list_; string summary = ""; string description = "";
  dag arguments = (ins); dag results = (outs); dag regions = (region); string assemblyFormat = ?;
  bit hasCustomAssemblyFormat = 0; bit hasVerifier = 0; bit hasFolder = 0;
  string extraClassDeclaration = "";
}
