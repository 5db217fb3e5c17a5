// A dialect with one example of each thing that the importer does. After an edit, run
//   llvm-tblgen --dump-json Shop.td -o shop.json

include "Base.td"

def Shop : Dialect<"shop"> { let summary = "Baskets and prices."; }
def Arith : Dialect<"arith">;

def Anything : TypeConstraint<CPred<"true">, "any type">;
def Bit : TypeConstraint<CPred<"$_self.isSignlessInteger(1)">, "1-bit signless integer", "$_builder.getI1Type()">;
def Offset : TypeConstraint<Isa<"::mlir::IndexType">, "index", "$_builder.getIndexType()">;
def Shop_Money : TypeConstraint<Or<[CPred<"$_self.isF32()">, CPred<"$_self.isSignlessInteger(64)">]>, "money">;
def Shop_Count : TypeConstraint<CPred<"$_self.isInteger(32)">, "count", "$_builder.getIntegerType(32)">;
def Shop_Prices : TypeConstraint<And<[
  Isa<"::mlir::TensorType">,
  OnPart<"::llvm::cast<::mlir::ShapedType>($_self).getElementType()", Shop_Money.predicate>
]>, "tensor of \"prices\"">;
// The negation of what is not understood must not refuse anything.
def Shop_Fresh : TypeConstraint<Neg<Or<[CPred<"isStale($_self)">, Offset.predicate]>>, "fresh goods">;

def Int : AttrConstraint<And<[
  Isa<"::mlir::IntegerAttr">,
  CPred<"::llvm::cast<::mlir::IntegerAttr>($_self).getType().isSignlessInteger(32)">
]>, "32-bit signless integer attribute", "::mlir::IntegerAttr">;
def Sizes : AttrConstraint<Isa<"::mlir::DenseI64ArrayAttr">, "i64 dense array attribute", "::mlir::DenseI64ArrayAttr">;

def Payment : EnumAttrInfo<"Payment", "way to pay", [EnumCase<"cash", 0, "cash">, EnumCase<"GiftCard", 4, "gift">]>;
def Extras : EnumAttrInfo<"Extras", "extras", [
  EnumCase<"none", 0, "none">, EnumCase<"bag", 1, "bag">, EnumCase<"bow", 2, "bow">, EnumCase<"all", 3, "all">
]>, BitEnumBase;

def FastMath : EnumInfo<"FastMathFlags", [EnumCase<"none", 0, "none">]> { let cppNamespace = "::arith"; }
def FastMathAttr : AttrDef<Arith, "FastMathFlags", "fastmath", "fast math">, EnumAttr<FastMath>;

def Shop_Receipt : TypeDef<Shop, "Receipt", "receipt", "receipt"> {
  let builderCall = "$_builder.getType<::shop::ReceiptType>()";
}
def Shop_Basket : TypeDef<Shop, "Basket", "basket", "basket"> {
  let parameters = (ins "::mlir::Type":$itemType);
  let assemblyFormat = "`<` $itemType `>`";
  let genVerifyDecl = 1;
}
def Shop_Shelf : TypeDef<Shop, "Shelf", "shelf", "shelf"> {
  let parameters = (ins "Layout":$layout);
  let hasCustomAssemblyFormat = 1;
}
def Shop_Label : AttrDef<Shop, "Label", "label", "label"> {
  let parameters = (ins "::llvm::StringRef":$text, AttrOrTypeParameter<"unsigned", "1">:$copies);
  let assemblyFormat = "`<` struct(params) `>`";
}

def NoEffects : TraitList<[NativeTrait<"AlwaysSpeculatableImplTrait">, SideEffectsTraitBase<>]>;

def Shop_AddOp : Op<Shop, "add", [NoEffects, NativeTrait<"IsCommutative">, AllTypesMatch<["lhs", "rhs", "sum"]>]> {
  let summary = "Adds two prices.";
  let description = [{
    For example:

    ```
    %sum = shop.add %a, %b : f32
    ```
  }];
  let arguments = (ins OpVariable<Shop_Money, "The first price.">:$lhs, Shop_Money:$rhs,
                   Defaulted<FastMathAttr, "::arith::FastMathFlags::none">:$fastmath);
  let results = (outs Shop_Money:$sum);
  let assemblyFormat = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($sum)";
  let hasFolder = 1;
}

def Shop_DiscountOp : Op<Shop, "discount", [NativeTrait<"SameOperandsAndResultType">, InterfaceTrait<"Audited">]> {
  let arguments = (ins Shop_Prices:$prices, Defaulted<Int, "0x10", 1>:$percent, Defaulted<Int, "today()">:$day);
  let results = (outs Shop_Prices);
  let assemblyFormat = "$prices attr-dict `:` type($prices)";
}

def Shop_IsFreeOp : Op<Shop, "is_free", [
    TypesMatchWith<"one flag for each price", "prices", "free", "::getI1SameShape($_self)">]> {
  let arguments = (ins Shop_Prices:$prices);
  let results = (outs Anything:$free);
  let assemblyFormat = "$prices attr-dict `:` type($prices)";
}

def Shop_TakeOp : Op<Shop, "take", [
    TypesMatchWith<"the item is from the basket", "basket", "item", "::llvm::cast<BasketType>($_self).getItemType()">,
    PredTrait<"the shop is open", CPred<"isOpen($_op)">>]> {
  let arguments = (ins Shop_Basket:$basket, Shop_Count:$count);
  let results = (outs Shop_Fresh:$item);
  let assemblyFormat = "$count `from` $basket attr-dict `:` type($basket)";
}

def Shop_PayOp : Op<Shop, "pay"> {
  let arguments = (ins Payment:$payment, Defaulted<Extras, "Extras::bag | Extras::bow">:$extras,
                   Defaulted<Shop_Label, "", 1>:$label);
  let results = (outs Shop_Receipt:$receipt, Bit:$accepted);
  let assemblyFormat = "$payment (`label` $label^)? attr-dict";
  let hasVerifier = 1;
}

def Shop_PickOp : Op<Shop, "pick"> {
  let arguments = (ins Shop_Shelf:$shelf, Variadic<Offset>:$places, Sizes:$static_places);
  let assemblyFormat = "$shelf custom<DynamicIndexList>($places, $static_places) attr-dict `:` type($shelf)";
}

def Shop_AisleOp : Op<Shop, "aisle", [NativeTrait<"SingleBlockImplicitTerminator<EndOp>::Impl">]> {
  let regions = (region Region<CPred<"::llvm::hasNItems($_self, 1)">>:$body);
  let assemblyFormat = "$body attr-dict";
}

def Shop_EndOp : Op<Shop, "end", [NativeTrait<"IsTerminator">, NativeTrait<"HasParent<AisleOp, func::FuncOp>::Impl">]> {
  let hasCustomAssemblyFormat = 1;
}

def Shop_RouteOp : Op<Shop, "route"> {
  let arguments = (ins Offset:$from, Optional<Offset>:$via, Offset:$to);
  let assemblyFormat = "$from (`,` $via^)? `,` $to attr-dict";
}

def Shop_WrapOp : Op<Shop, "wrap"> {
  let arguments = (ins TypeConstraint<Or<[Bit.predicate, Offset.predicate]>, "small thing">:$thing);
  let assemblyFormat = "custom<Paper>($thing, type($thing)) attr-dict";
}
