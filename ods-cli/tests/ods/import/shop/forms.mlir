func.func @buy(%a: f32, %prices: tensor<2xi64>, %basket: !shop.basket<f16>, %n: i32, %shelf: !shop.shelf<3 x wide>, %i: index) {
  %sum = shop.add %a, %a fastmath<nnan> : f32
  %less = shop.discount %prices {percent = 16 : i32} : tensor<2xi64>
  %free = shop.is_free %less : tensor<2xi64>
  %item = shop.take %n from %basket : <f16>
  "shop.wrap"(%i) : (index) -> ()
  %paid:2 = shop.pay gift label <copies = 2, text = "fragile">
  shop.pick %shelf [1, %i] : <3 x wide>
  shop.aisle {
  }
  "shop.route"(%i, %i) : (index, index) -> ()
  return
}
