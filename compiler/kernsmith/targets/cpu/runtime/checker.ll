; Watches a run on one thread. It is the same for every kernel, and so is compiled once, apart from them.
; `devices/checked/memory.py` has the host's side of these types.
;
; A record of an access is an i64: the clock (32 bits), the work-item in its group (16) and the probe's number (16).
; Zero is no access. The clock advances whenever work-items synchronise.

%Checker = type {
  [7 x i64],  ; 0: the launch
  i64,  ; 1: the clock
  i64,  ; 2: the clock when this group began
  i64,  ; 3: the clock when it last passed a barrier
  i64,  ; 4: the clock at its latest fence, or else just before it began
  i64,  ; 5: what that was at its latest atomic operation, or 0 before the first
  i64,  ; 6: set by the host to end the run
  i64,  ; 7: whether anything has been found
  i64,  ; 8: a work-item that is stuck at a warp operation
  i64,  ; 9: its state
  i64,  ; 10: the number of arrays
  ptr,  ; 11: an %Array for each
  ptr,  ; 12: a %Finding for each probe
  ptr,  ; 13: for each group, the i32 clock when it began
  ptr,  ; 14: for each work-item, the i32 clock when it last synchronised with each lane of its warp
  ptr,  ; 15: for each group, the i32 clock up to which a fence and then an atomic operation published its accesses
  i64,  ; 16: this group's number
  i64   ; 17: the clock at its latest fence that reaches other groups, or 0
}

%Array = type {
  ptr,       ; 0: its memory
  i64,       ; 1: its size in bytes
  i64,       ; 2: the distance between work-items' copies, if it is private
  i64,       ; 3: log2 of the bytes that one record covers
  [6 x ptr]  ; 4: planes of records, null where not needed: the write, two reads, two atomics, a read before any write
}

; The first thing that a probe found: its kind, the access's record, and three numbers that depend on the kind.
%Finding = type [5 x i64]

define internal ptr @checker.field(ptr %checker, i64 %field) alwaysinline {
  %fields = getelementptr %Checker, ptr %checker, i64 0, i32 1
  %position = sub i64 %field, 1
  %slot = getelementptr i64, ptr %fields, i64 %position
  ret ptr %slot
}

define internal i64 @checker.get(ptr %checker, i64 %field) alwaysinline {
  %slot = call ptr @checker.field(ptr %checker, i64 %field)
  %value = load i64, ptr %slot
  ret i64 %value
}

define internal ptr @checker.table(ptr %checker, i64 %field) alwaysinline {
  %slot = call ptr @checker.field(ptr %checker, i64 %field)
  %table = load ptr, ptr %slot
  ret ptr %table
}

define internal void @checker.set(ptr %checker, i64 %field, i64 %value) alwaysinline {
  %slot = call ptr @checker.field(ptr %checker, i64 %field)
  store i64 %value, ptr %slot
  ret void
}

; Ends the run well before the clock outgrows a record.
define internal i64 @checker.tick(ptr %checker) {
start:
  %old = call i64 @checker.get(ptr %checker, i64 1)
  %clock = add i64 %old, 1
  call void @checker.set(ptr %checker, i64 1, i64 %clock)
  %is_late = icmp ugt i64 %clock, 4000000000
  br i1 %is_late, label %stop, label %done

stop:
  call void @checker.set(ptr %checker, i64 6, i64 1)
  br label %done

done:
  ret i64 %clock
}

define internal i64 @checker.record(ptr %checker, i64 %item, i64 %probe) alwaysinline {
  %clock = call i64 @checker.get(ptr %checker, i64 1)
  %when = shl i64 %clock, 32
  %who = shl i64 %item, 16
  %both = or i64 %when, %who
  %record = or i64 %both, %probe
  ret i64 %record
}

define internal void @checker.report(ptr %checker, i64 %kind, i64 %record, i64 %a, i64 %b, i64 %c) noinline cold {
start:
  call void @checker.set(ptr %checker, i64 7, i64 1)
  %findings = call ptr @checker.table(ptr %checker, i64 12)
  %probe = and i64 %record, 65535
  %slot = getelementptr %Finding, ptr %findings, i64 %probe
  %earlier = load i64, ptr %slot
  %is_first = icmp eq i64 %earlier, 0
  br i1 %is_first, label %keep, label %done

keep:
  %with_kind = insertvalue %Finding poison, i64 %kind, 0
  %with_record = insertvalue %Finding %with_kind, i64 %record, 1
  %with_a = insertvalue %Finding %with_record, i64 %a, 2
  %with_b = insertvalue %Finding %with_a, i64 %b, 3
  %finding = insertvalue %Finding %with_b, i64 %c, 4
  store %Finding %finding, ptr %slot
  br label %done

done:
  ret void
}

; What the scheduler reports.

define void @observer.group_begins(ptr %checker, i64 %number) {
  %clock = call i64 @checker.tick(ptr %checker)
  call void @checker.set(ptr %checker, i64 2, i64 %clock)
  call void @checker.set(ptr %checker, i64 3, i64 %clock)
  %before = sub i64 %clock, 1
  call void @checker.set(ptr %checker, i64 4, i64 %before)
  call void @checker.set(ptr %checker, i64 5, i64 0)
  call void @checker.set(ptr %checker, i64 16, i64 %number)
  call void @checker.set(ptr %checker, i64 17, i64 0)
  %beginnings = call ptr @checker.table(ptr %checker, i64 13)
  %slot = getelementptr i32, ptr %beginnings, i64 %number
  %narrow = trunc i64 %clock to i32
  store i32 %narrow, ptr %slot
  ret void
}

; Ends the run, as a fault with no number, if anything was found or the work-items are not all at the same place.
define i32 @observer.phase_ends(ptr %checker, ptr %states, i64 %items, i32 %highest) {
start:
  %clock = call i64 @checker.tick(ptr %checker)
  call void @checker.set(ptr %checker, i64 3, i64 %clock)
  %found = call i64 @checker.get(ptr %checker, i64 7)
  %is_clean = icmp eq i64 %found, 0
  %has_time = call i1 @checker.has_time(ptr %checker, i64 0)
  %goes_on = and i1 %is_clean, %has_time
  br i1 %goes_on, label %compare, label %stop

compare:
  %item = phi i64 [0, %start], [%next, %agreed]
  %slot = getelementptr i32, ptr %states, i64 %item
  %state = load i32, ptr %slot
  %is_spare = icmp eq i32 %state, 0
  %is_same = icmp eq i32 %state, %highest
  %agrees = or i1 %is_spare, %is_same
  br i1 %agrees, label %agreed, label %stop

agreed:
  %next = add i64 %item, 1
  %more = icmp ult i64 %next, %items
  br i1 %more, label %compare, label %done

stop:
  ret i32 u0x07000000

done:
  ret i32 %highest
}

; The work-item now comes after all that its peers have done, and all that they came after.
define void @observer.warp_syncs(ptr %checker, i64 %item, i32 %peers) {
start:
  %clock = call i64 @checker.tick(ptr %checker)
  %now = trunc i64 %clock to i32
  %known = call ptr @checker.table(ptr %checker, i64 14)
  %own = getelementptr <32 x i32>, ptr %known, i64 %item
  %first = and i64 %item, -32
  br label %learn

learn:
  %lanes = phi i32 [%peers, %start], [%rest, %learn]
  %lane = call i64 @lanes.first(i32 %lanes)
  %rest = call i32 @lanes.rest(i32 %lanes)
  %peer = add i64 %first, %lane
  %theirs = getelementptr <32 x i32>, ptr %known, i64 %peer
  %their_clocks = load <32 x i32>, ptr %theirs, align 4
  %own_clocks = load <32 x i32>, ptr %own, align 4
  %joined = call <32 x i32> @llvm.umax(<32 x i32> %own_clocks, <32 x i32> %their_clocks)
  %clocks = insertelement <32 x i32> %joined, i32 %now, i64 %lane
  store <32 x i32> %clocks, ptr %own, align 4
  %more = icmp ne i32 %rest, 0
  br i1 %more, label %learn, label %done

done:
  ret void
}

define void @observer.warp_is_stuck(ptr %checker, i64 %item, i32 %state) {
start:
  %earlier = call i64 @checker.get(ptr %checker, i64 9)
  %is_first = icmp eq i64 %earlier, 0
  br i1 %is_first, label %keep, label %done

keep:
  %wide = zext i32 %state to i64
  call void @checker.set(ptr %checker, i64 7, i64 1)
  call void @checker.set(ptr %checker, i64 8, i64 %item)
  call void @checker.set(ptr %checker, i64 9, i64 %wide)
  br label %done

done:
  ret void
}

; The probes that `instrument.py` puts in a kernel. Those that give false end the work-item.

define i1 @checker.has_time(ptr %checker, i64 %item) alwaysinline {
  %slot = call ptr @checker.field(ptr %checker, i64 6)
  %stop = load atomic i64, ptr %slot monotonic, align 8
  %has_time = icmp eq i64 %stop, 0
  ret i1 %has_time
}

define void @checker.fence(ptr %checker, i64 %item, i1 %is_wide) {
  %clock = call i64 @checker.get(ptr %checker, i64 1)
  call void @checker.set(ptr %checker, i64 4, i64 %clock)
  %earlier = call i64 @checker.get(ptr %checker, i64 17)
  %wide = select i1 %is_wide, i64 %clock, i64 %earlier
  call void @checker.set(ptr %checker, i64 17, i64 %wide)
  call i64 @checker.tick(ptr %checker)
  ret void
}

; An atomic operation publishes what its group has fenced, and acquires all that has been published.
define void @checker.exchange(ptr %checker, i64 %item) {
  %fenced = call i64 @checker.get(ptr %checker, i64 4)
  call void @checker.set(ptr %checker, i64 5, i64 %fenced)
  %wide = call i64 @checker.get(ptr %checker, i64 17)
  %narrow = trunc i64 %wide to i32
  %number = call i64 @checker.get(ptr %checker, i64 16)
  %published = call ptr @checker.table(ptr %checker, i64 15)
  %slot = getelementptr i32, ptr %published, i64 %number
  store i32 %narrow, ptr %slot
  ret void
}

define void @checker.bad_index(ptr %checker, i64 %item, i64 %probe, i64 %index, i64 %extent) {
  %record = call i64 @checker.record(ptr %checker, i64 %item, i64 %probe)
  call void @checker.report(ptr %checker, i64 1, i64 %record, i64 %index, i64 %extent, i64 0)
  ret void
}

define internal ptr @checker.array(ptr %checker, i64 %number) alwaysinline {
  %arrays = call ptr @checker.table(ptr %checker, i64 11)
  %array = getelementptr %Array, ptr %arrays, i64 %number
  ret ptr %array
}

define internal i64 @array.get(ptr %array, i64 %field) alwaysinline {
  %slot = getelementptr i64, ptr %array, i64 %field
  %value = load i64, ptr %slot
  ret i64 %value
}

define ptr @checker.start(ptr %checker, i64 %item, i64 %number) alwaysinline {
  %array = call ptr @checker.array(ptr %checker, i64 %number)
  %memory = load ptr, ptr %array
  %stride = call i64 @array.get(ptr %array, i64 2)
  %skipped = mul i64 %stride, %item
  %start = getelementptr i8, ptr %memory, i64 %skipped
  ret ptr %start
}

define internal i64 @checker.offset(ptr %checker, i64 %item, i64 %number, ptr %pointer) alwaysinline {
  %start = call ptr @checker.start(ptr %checker, i64 %item, i64 %number)
  %from = ptrtoint ptr %start to i64
  %to = ptrtoint ptr %pointer to i64
  %offset = sub i64 %to, %from
  ret i64 %offset
}

; The array that holds `pointer`, or else -1.
define i64 @checker.find(ptr %checker, i64 %item, ptr %pointer) {
start:
  %count = call i64 @checker.get(ptr %checker, i64 10)
  br label %next

next:
  %above = phi i64 [%count, %start], [%number, %try]
  %number = sub i64 %above, 1
  %any = icmp sge i64 %number, 0
  br i1 %any, label %try, label %done

try:
  %array = call ptr @checker.array(ptr %checker, i64 %number)
  %bytes = call i64 @array.get(ptr %array, i64 1)
  %offset = call i64 @checker.offset(ptr %checker, i64 %item, i64 %number, ptr %pointer)
  %holds = icmp ult i64 %offset, %bytes
  br i1 %holds, label %done, label %next

done:
  ret i64 %number
}

; `plane` is where this kind of access is recorded: 0 for a write, 1 for a read, 3 for an atomic operation.
define i1 @checker.access(
    ptr %checker, i64 %item, i64 %probe, i64 %number, ptr %pointer, i64 %size, i64 %plane, i1 %reads) {
start:
  %record = call i64 @checker.record(ptr %checker, i64 %item, i64 %probe)
  %has_array = icmp sge i64 %number, 0
  br i1 %has_array, label %measure, label %outside

measure:
  %array = call ptr @checker.array(ptr %checker, i64 %number)
  %bytes = call i64 @array.get(ptr %array, i64 1)
  %offset = call i64 @checker.offset(ptr %checker, i64 %item, i64 %number, ptr %pointer)
  %end = call i64 @llvm.uadd.sat(i64 %offset, i64 %size)
  %is_inside = icmp ule i64 %end, %bytes
  br i1 %is_inside, label %inside, label %outside

outside:
  %stray = phi i64 [0, %start], [%offset, %measure]
  call void @checker.report(ptr %checker, i64 2, i64 %record, i64 %number, i64 %stray, i64 0)
  ret i1 false

inside:
  %records = call ptr @array.plane(ptr %array, i64 %plane)
  %is_watched = icmp ne ptr %records, null
  br i1 %is_watched, label %locate, label %done

locate:
  %stride = call i64 @array.get(ptr %array, i64 2)
  %shift = call i64 @array.get(ptr %array, i64 3)
  %skipped = mul i64 %stride, %item
  %first_byte = add i64 %skipped, %offset
  %end_byte = add i64 %skipped, %end
  %first_cell = lshr i64 %first_byte, %shift
  br label %each

each:
  %cell = phi i64 [%first_cell, %locate], [%next_cell, %each]
  call void @checker.touch(ptr %checker, i64 %item, i64 %record, i64 %number, i64 %cell, i64 %plane, i1 %reads)
  %next_cell = add i64 %cell, 1
  %next_byte = shl i64 %next_cell, %shift
  %more = icmp ult i64 %next_byte, %end_byte
  br i1 %more, label %each, label %done, !llvm.loop !0

done:
  ret i1 true
}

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

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
