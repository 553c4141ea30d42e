; Runs any group, with a state for each work-item: one warp at a time, until all of its lanes are at a barrier or have
; ended.

define internal i32 @group.run($group) {
start:
  %plane = mul i64 %local_size.0, %local_size.1
  %items = mul i64 %plane, %local_size.2
  br label %fill

fill:
  %item = phi i64 [0, %start], [%next_item, %fill]
  %exists = icmp ult i64 %item, %items
  %initial = select i1 %exists, i32 $start, i32 0
  %slot = getelementptr i32, ptr %workspace, i64 %item
  store i32 %initial, ptr %slot
  %next_item = add i64 %item, 1
  %more_items = icmp ult i64 %next_item, %capacity
  br i1 %more_items, label %fill, label %begin, !llvm.loop !0

begin:
  call void @observer.group_begins(ptr %launch, i64 %number)
  br label %phase

phase:
  br label %warp

warp:
  %first = phi i64 [0, %phase], [%next_first, %warp]
  %highest_before = phi i32 [0, %phase], [%highest, %warp]
  call void @warp.run($group, i64 %first)
  %states = call <32 x i32> @warp.column(ptr %workspace, i64 %capacity, i64 0, i64 %first)
  %highest_here = call i32 @llvm.vector.reduce.umax(<32 x i32> %states)
  %highest = call i32 @llvm.umax(i32 %highest_before, i32 %highest_here)
  %next_first = add i64 %first, 32
  %more_warps = icmp ult i64 %next_first, %capacity
  br i1 %more_warps, label %warp, label %phase.end, !llvm.loop !1

phase.end:
  %outcome = call i32 @observer.phase_ends(ptr %launch, ptr %workspace, i64 %items, i32 %highest)
  %kind = lshr i32 %outcome, 24
  %at_barrier = icmp eq i32 %kind, 2
  br i1 %at_barrier, label %phase, label %done

done:
  ret i32 %outcome
}

define internal void @warp.run($group, i64 %first) {
start:
  %states = call <32 x i32> @warp.column(ptr %workspace, i64 %capacity, i64 0, i64 %first)
  %kinds = lshr <32 x i32> %states, splat (i32 24)
  %at_barrier = call i32 @lanes.with(<32 x i32> %kinds, i32 2)
  br label %choose

choose:
  %ready = phi i32 [%at_barrier, %start], [%others, %step], [%released, %release]
  %any = icmp ne i32 %ready, 0
  br i1 %any, label %step, label %stepped

step:
  %lane = call i64 @lanes.first(i32 %ready)
  %others = call i32 @lanes.rest(i32 %ready)
  %item = add i64 %first, %lane
  %row = udiv i64 %item, %local_size.0
  %local_id.0 = urem i64 %item, %local_size.0
  %local_id.1 = urem i64 %row, %local_size.1
  %local_id.2 = udiv i64 %row, %local_size.1
  %slot = getelementptr i32, ptr %workspace, i64 %item
  %state = load i32, ptr %slot
  %reached = call i32 @item.step($group, $item, ptr null, ptr null)
  store i32 %reached, ptr %slot
  br label %choose

stepped:
  br i1 $uses_warps, label %release, label %done

release:
  %released = call i32 @warp.release(ptr %launch, ptr %workspace, i64 %capacity, i64 %first)
  %goes_on = icmp ne i32 %released, 0
  br i1 %goes_on, label %choose, label %done

done:
  ret void
}

; Answers the warp operations that all their lanes have reached, and gives those lanes.
define internal i32 @warp.release(ptr %launch, ptr %workspace, i64 %capacity, i64 %first) {
start:
  %states = call <32 x i32> @warp.column(ptr %workspace, i64 %capacity, i64 0, i64 %first)
  %masks = call <32 x i32> @warp.column(ptr %workspace, i64 %capacity, i64 1, i64 %first)
  %kinds = lshr <32 x i32> %states, splat (i32 24)
  %from_shuffle = sub <32 x i32> %kinds, splat (i32 3)
  %has_mask = icmp ule <32 x i32> %from_shuffle, splat (i32 2)
  %masked = bitcast <32 x i1> %has_mask to i32
  %asking = call i32 @lanes.with(<32 x i32> %kinds, i32 6)
  %at_barrier = call i32 @lanes.with(<32 x i32> %kinds, i32 2)
  %waiting = or i32 %masked, %asking
  %alive = or i32 %waiting, %at_barrier
  br label %choose

choose:
  %untried = phi i32 [%masked, %start], [%still_untried, %try]
  %complete = phi i32 [0, %start], [%now_complete, %try]
  %any_untried = icmp ne i32 %untried, 0
  br i1 %any_untried, label %try, label %decide

try:
  %tried = call i64 @lanes.first(i32 %untried)
  %arrived = call i32 @warp.peers(<32 x i32> %kinds, <32 x i32> %masks, i64 %tried)
  %mask = extractelement <32 x i32> %masks, i64 %tried
  %awaited = and i32 %mask, %alive
  %elsewhere = xor i32 %arrived, -1
  %missing = and i32 %awaited, %elsewhere
  %is_complete = icmp eq i32 %missing, 0
  %added = select i1 %is_complete, i32 %arrived, i32 0
  %now_complete = or i32 %complete, %added
  %still_untried = and i32 %untried, %elsewhere
  br label %choose

; Lanes that ask who is active wait as long as any other can move, so that they meet as many as possible.
decide:
  %any_complete = icmp ne i32 %complete, 0
  %able = select i1 %any_complete, i32 %complete, i32 %asking
  %none_able = icmp eq i32 %able, 0
  %any_masked = icmp ne i32 %masked, 0
  %is_stuck = and i1 %none_able, %any_masked
  %released = select i1 %is_stuck, i32 %masked, i32 %able
  br i1 %is_stuck, label %stuck, label %deliver

stuck:
  %stuck_lane = call i64 @lanes.first(i32 %masked)
  %stuck_item = add i64 %first, %stuck_lane
  %stuck_state = extractelement <32 x i32> %states, i64 %stuck_lane
  call void @observer.warp_is_stuck(ptr %launch, i64 %stuck_item, i32 %stuck_state)
  br label %deliver

deliver:
  %unanswered = phi i32 [%released, %decide], [%released, %stuck], [%rest, %answer], [%rest, %synced]
  %any_unanswered = icmp ne i32 %unanswered, 0
  br i1 %any_unanswered, label %answer, label %done

answer:
  %lane = call i64 @lanes.first(i32 %unanswered)
  %rest = call i32 @lanes.rest(i32 %unanswered)
  %item = add i64 %first, %lane
  %peers = call i32 @warp.peers(<32 x i32> %kinds, <32 x i32> %masks, i64 %lane)
  %offers = call <32 x i32> @warp.column(ptr %workspace, i64 %capacity, i64 2, i64 %first)
  %answers = getelementptr [3 x i32], ptr %workspace, i64 %capacity
  %slot = getelementptr i32, ptr %answers, i64 %item
  %wanted = load i32, ptr %slot
  %source = and i32 %wanted, 31
  %shuffled = extractelement <32 x i32> %offers, i32 %source
  %ayes = call i32 @lanes.with(<32 x i32> %offers, i32 1)
  %ballot = and i32 %ayes, %peers
  %state = extractelement <32 x i32> %states, i64 %lane
  %active = call i32 @lanes.with(<32 x i32> %states, i32 %state)
  %kind = lshr i32 %state, 24
  %is_shuffle = icmp eq i32 %kind, 3
  %is_ballot = icmp eq i32 %kind, 4
  %is_sync = icmp eq i32 %kind, 5
  %lanes = select i1 %is_ballot, i32 %ballot, i32 %active
  %result = select i1 %is_shuffle, i32 %shuffled, i32 %lanes
  store i32 %result, ptr %slot
  br i1 %is_sync, label %synced, label %deliver

synced:
  call void @observer.warp_syncs(ptr %launch, i64 %item, i32 %peers)
  br label %deliver

done:
  ret i32 %released
}

; As on NVIDIA's GPUs, lanes meet at the same kind of operation with the same mask, wherever it is in the code.
define internal i32 @warp.peers(<32 x i32> %kinds, <32 x i32> %masks, i64 %lane) alwaysinline {
  %kind = extractelement <32 x i32> %kinds, i64 %lane
  %mask = extractelement <32 x i32> %masks, i64 %lane
  %same_kind = call i32 @lanes.with(<32 x i32> %kinds, i32 %kind)
  %same_mask = call i32 @lanes.with(<32 x i32> %masks, i32 %mask)
  %peers = and i32 %same_kind, %same_mask
  ret i32 %peers
}

define internal <32 x i32> @warp.column(ptr %workspace, i64 %capacity, i64 %column, i64 %first) alwaysinline {
  %start = mul i64 %column, %capacity
  %index = add i64 %start, %first
  %slot = getelementptr i32, ptr %workspace, i64 %index
  %values = load <32 x i32>, ptr %slot, align 4
  ret <32 x i32> %values
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
