; Sets of a warp's lanes: an i32 with a bit for each.

define internal i32 @lanes.with(<32 x i32> %values, i32 %wanted) alwaysinline {
  %single = insertelement <32 x i32> poison, i32 %wanted, i64 0
  %repeated = shufflevector <32 x i32> %single, <32 x i32> poison, <32 x i32> zeroinitializer
  %equal = icmp eq <32 x i32> %values, %repeated
  %lanes = bitcast <32 x i1> %equal to i32
  ret i32 %lanes
}

define internal i64 @lanes.first(i32 %lanes) alwaysinline {
  %lane = call i32 @llvm.cttz(i32 %lanes, i1 false)
  %wide = zext i32 %lane to i64
  ret i64 %wide
}

define internal i32 @lanes.rest(i32 %lanes) alwaysinline {
  %below = sub i32 %lanes, 1
  %rest = and i32 %lanes, %below
  ret i32 %rest
}
