; The part of the checker that keeps records for each cell of memory, and finds races and unwritten cells in them.

define internal ptr @array.plane(ptr %array, i64 %plane) alwaysinline {
  %slot = getelementptr %Array, ptr %array, i64 0, i32 4, i64 %plane
  %records = load ptr, ptr %slot
  ret ptr %records
}

; A cell's record in one plane. One from before the clock `oldest` is forgotten.
define internal i64 @array.recall(ptr %array, i64 %plane, i64 %cell, i64 %oldest) alwaysinline {
start:
  %records = call ptr @array.plane(ptr %array, i64 %plane)
  %exists = icmp ne ptr %records, null
  br i1 %exists, label %read, label %absent

read:
  %slot = getelementptr i64, ptr %records, i64 %cell
  %record = load i64, ptr %slot
  %clock = lshr i64 %record, 32
  %is_stale = icmp ult i64 %clock, %oldest
  %recalled = select i1 %is_stale, i64 0, i64 %record
  ret i64 %recalled

absent:
  ret i64 0
}

define internal void @array.remember(ptr %array, i64 %plane, i64 %cell, i64 %record) alwaysinline {
start:
  %records = call ptr @array.plane(ptr %array, i64 %plane)
  %exists = icmp ne ptr %records, null
  br i1 %exists, label %write, label %done

write:
  %slot = getelementptr i64, ptr %records, i64 %cell
  store i64 %record, ptr %slot
  br label %done

done:
  ret void
}

; Compares an access with a cell's records, then adds it to them.
define internal void @checker.touch(
    ptr %checker, i64 %item, i64 %record, i64 %number, i64 %cell, i64 %plane, i1 %reads) alwaysinline {
start:
  %array = call ptr @checker.array(ptr %checker, i64 %number)
  ; Local and private memory begin anew with each group, and only they have the last plane.
  %unset_plane = call ptr @array.plane(ptr %array, i64 5)
  %is_scratch = icmp ne ptr %unset_plane, null
  %group_began = call i64 @checker.get(ptr %checker, i64 2)
  %oldest = select i1 %is_scratch, i64 %group_began, i64 0
  %is_write = icmp eq i64 %plane, 0
  %write = call i64 @array.recall(ptr %array, i64 0, i64 %cell, i64 %oldest)
  br label %compare

; Reads do not race with reads, nor atomics with atomics.
compare:
  %other_plane = phi i64 [0, %start], [%next_plane, %compared]
  %distance = sub i64 %other_plane, %plane
  %is_other_kind = icmp ugt i64 %distance, 1
  %conflicts = or i1 %is_write, %is_other_kind
  br i1 %conflicts, label %recall, label %compared

recall:
  %other = call i64 @array.recall(ptr %array, i64 %other_plane, i64 %cell, i64 %oldest)
  %is_ordered = call i1 @checker.follows(ptr %checker, i64 %item, i64 %other)
  br i1 %is_ordered, label %compared, label %race

compared:
  %next_plane = add i64 %other_plane, 1
  %more = icmp ult i64 %next_plane, 5
  br i1 %more, label %compare, label %no_race

; An earlier read of this cell was not of unwritten memory after all: it was part of this race.
race:
  call void @checker.report(ptr %checker, i64 3, i64 %record, i64 %number, i64 %cell, i64 %other)
  call void @array.remember(ptr %array, i64 5, i64 %cell, i64 0)
  br label %keep

no_race:
  %unwritten = icmp eq i64 %write, 0
  %needs_value = and i1 %is_scratch, %reads
  %is_suspect = and i1 %needs_value, %unwritten
  br i1 %is_suspect, label %suspect, label %keep

suspect:
  %atomic = call i64 @array.recall(ptr %array, i64 3, i64 %cell, i64 %oldest)
  %noted = call i64 @array.recall(ptr %array, i64 5, i64 %cell, i64 %oldest)
  %either = or i64 %atomic, %noted
  %is_new = icmp eq i64 %either, 0
  br i1 %is_new, label %unset, label %keep

unset:
  call void @array.remember(ptr %array, i64 5, i64 %cell, i64 %record)
  call void @checker.set(ptr %checker, i64 7, i64 1)
  br label %keep

; A record gives way only to an access that follows it: whatever races with the old one then races with the new.
; The second plane keeps one more, for when a warp operation lets the first work-item run again.
keep:
  %kept = call i64 @array.recall(ptr %array, i64 %plane, i64 %cell, i64 %oldest)
  %follows_kept = call i1 @checker.follows(ptr %checker, i64 %item, i64 %kept)
  %replaces = or i1 %is_write, %follows_kept
  %second = add i64 %plane, 1
  %chosen = select i1 %replaces, i64 %plane, i64 %second
  call void @array.remember(ptr %array, i64 %chosen, i64 %cell, i64 %record)
  ret void
}

; Whether what the work-item does now is sure to come after the access in `record`, on any device.
define internal i1 @checker.follows(ptr %checker, i64 %item, i64 %record) {
start:
  %clock = lshr i64 %record, 32
  %is_none = icmp eq i64 %record, 0
  br i1 %is_none, label %yes, label %by_group

by_group:
  %acquired = call i64 @checker.get(ptr %checker, i64 5)
  %is_acquired = icmp ule i64 %clock, %acquired
  %group_began = call i64 @checker.get(ptr %checker, i64 2)
  %is_foreign = icmp ult i64 %clock, %group_began
  br i1 %is_foreign, label %foreign, label %by_fence

foreign:
  br i1 %is_acquired, label %by_publication, label %no

by_publication:
  %is_published = call i1 @checker.is_published(ptr %checker, i64 %clock)
  ret i1 %is_published

by_fence:
  br i1 %is_acquired, label %yes, label %by_barrier

by_barrier:
  %shifted = lshr i64 %record, 16
  %other = and i64 %shifted, 65535
  %apart = xor i64 %other, %item
  %is_own = icmp eq i64 %apart, 0
  %barrier_passed = call i64 @checker.get(ptr %checker, i64 3)
  %is_earlier = icmp ult i64 %clock, %barrier_passed
  %is_ordered = or i1 %is_own, %is_earlier
  br i1 %is_ordered, label %yes, label %by_warp

by_warp:
  %shares_warp = icmp ult i64 %apart, 32
  br i1 %shares_warp, label %by_lane, label %no

by_lane:
  %known = call ptr @checker.table(ptr %checker, i64 14)
  %lane = and i64 %other, 31
  %slot = getelementptr [32 x i32], ptr %known, i64 %item, i64 %lane
  %narrow = load i32, ptr %slot
  %synced = zext i32 %narrow to i64
  %is_synced = icmp ult i64 %clock, %synced
  ret i1 %is_synced

yes:
  ret i1 true

no:
  ret i1 false
}

; Bisects for the earlier group that ran at `clock`, and asks whether it published what it did then.
define internal i1 @checker.is_published(ptr %checker, i64 %clock) noinline {
start:
  %beginnings = call ptr @checker.table(ptr %checker, i64 13)
  %current = call i64 @checker.get(ptr %checker, i64 16)
  %then = trunc i64 %clock to i32
  br label %halve

halve:
  %low = phi i64 [0, %start], [%next_low, %halve]
  %high = phi i64 [%current, %start], [%next_high, %halve]
  %sum = add i64 %low, %high
  %middle = lshr i64 %sum, 1
  %beginning = getelementptr i32, ptr %beginnings, i64 %middle
  %began = load i32, ptr %beginning
  %had_begun = icmp ule i32 %began, %then
  %next_low = select i1 %had_begun, i64 %middle, i64 %low
  %next_high = select i1 %had_begun, i64 %high, i64 %middle
  %left = sub i64 %next_high, %next_low
  %several = icmp ugt i64 %left, 1
  br i1 %several, label %halve, label %found

found:
  %published = call ptr @checker.table(ptr %checker, i64 15)
  %slot = getelementptr i32, ptr %published, i64 %next_low
  %latest = load i32, ptr %slot
  %is_published = icmp ule i32 %then, %latest
  ret i1 %is_published
}
