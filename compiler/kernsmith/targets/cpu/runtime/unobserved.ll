; What the scheduler reports, when nothing is checked.

define internal void @observer.group_begins(ptr %launch, i64 %number) {
  ret void
}

; Gives the state for the group to go on from.
define internal i32 @observer.phase_ends(ptr %launch, ptr %states, i64 %items, i32 %highest) {
  ret i32 %highest
}

define internal void @observer.warp_syncs(ptr %launch, i64 %item, i32 %peers) {
  ret void
}

; A warp operation's mask names a lane that waits somewhere else. It goes on without that lane.
define internal void @observer.warp_is_stuck(ptr %launch, i64 %item, i32 %state) {
  ret void
}
