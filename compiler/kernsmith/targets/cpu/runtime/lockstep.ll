; Runs a group whose work-items always wait at the same barrier.

define internal i32 @group.run($group) alwaysinline {
start:
  %before = alloca [$uniforms x i64]
  %after = alloca [$uniforms x i64]
  br label %sweep

sweep:
  %state = phi i32 [$start, %start], [%next, %sweep]
  %next = call i32 @group.sweep_from($group, i32 %state, ptr %before, ptr %after)
  %uniform_bytes = mul i64 $uniforms, 8
  call void @llvm.memcpy(ptr %before, ptr %after, i64 %uniform_bytes, i1 false)
  %kind = lshr i32 %next, 24
  %at_barrier = icmp eq i32 %kind, 2
  br i1 %at_barrier, label %sweep, label %done

done:
  ret i32 %next
}

define internal i32 @group.sweep_from($group, i32 %state, ptr %before, ptr %after) alwaysinline {
$sweeps
}

; Steps every work-item once, and gives the highest state. The loop along x is the one to vectorise.
define internal i32 @group.sweep($group, i32 %state, ptr %before, ptr %after) alwaysinline {
start:
  %is_first = icmp eq i32 %state, $start
  %is_whole = xor i1 $thins, true
  %steps_all = or i1 %is_first, %is_whole
  br label %plane

plane:
  %local_id.2 = phi i64 [0, %start], [%z, %plane.end]
  %highest.2 = phi i32 [0, %start], [%highest, %plane.end]
  %rows_before = mul nuw nsw i64 %local_id.2, %local_size.1
  br label %row

row:
  %local_id.1 = phi i64 [0, %plane], [%y, %row.end]
  %highest.1 = phi i32 [%highest.2, %plane], [%highest, %row.end]
  %rows = add nuw nsw i64 %rows_before, %local_id.1
  %items_before = mul nuw nsw i64 %rows, %local_size.0
  br label %each

each:
  %local_id.0 = phi i64 [0, %row], [%x, %each.end]
  %highest.0 = phi i32 [%highest.1, %row], [%highest, %each.end]
  %item = add nuw nsw i64 %items_before, %local_id.0
  %state_slot = getelementptr inbounds i32, ptr %workspace, i64 %item
  br i1 %steps_all, label %step, label %ask

ask:
  %own = load i32, ptr %state_slot, !llvm.access.group !0
  %is_here = icmp eq i32 %own, %state
  br i1 %is_here, label %step, label %each.end

step:
  %reached = call i32 @item.step($group, $item, ptr %before, ptr %after)
  br i1 $thins, label %note, label %each.end

note:
  store i32 %reached, ptr %state_slot, !llvm.access.group !0
  br label %each.end

each.end:
  %next = phi i32 [0, %ask], [%reached, %step], [%reached, %note]
  %highest = call i32 @llvm.umax(i32 %highest.0, i32 %next)
  %x = add nuw nsw i64 %local_id.0, 1
  %more.0 = icmp ult i64 %x, %local_size.0
  br i1 %more.0, label %each, label %row.end, !llvm.loop !1

row.end:
  %y = add nuw nsw i64 %local_id.1, 1
  %more.1 = icmp ult i64 %y, %local_size.1
  br i1 %more.1, label %row, label %plane.end, !llvm.loop !4

plane.end:
  %z = add nuw nsw i64 %local_id.2, 1
  %more.2 = icmp ult i64 %z, %local_size.2
  br i1 %more.2, label %plane, label %done, !llvm.loop !5

done:
  ret i32 %highest
}

!0 = distinct !{}
!1 = distinct !{!1, !2, !3}
!2 = !{!"llvm.loop.parallel_accesses", !0}
; Unrolled, a short loop would never reach the vectoriser.
!3 = !{!"llvm.loop.unroll.disable"}
!4 = distinct !{!4, !3}
!5 = distinct !{!5, !3}
