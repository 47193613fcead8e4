R"=====(
// Finds out whether all groups of a cooperative kernel are resident at once, without ever
// waiting for good. A kernel that is given a negative place for its packets answers this
// roll call in place of its work, so the answer holds for its own registers and local memory.

#define PRESENT 1
#define GAVE_UP 2
#define MOST_LOOKS (1 << 19)  // about a fifth of a second

// `answers` starts as a zero for each group.
HELPER void roll_call(__global int* answers) {
  if (ITEM == 0) {
    release(answers + get_group_id(0), PRESENT);
    int group = 0, answer = 0;
    for (int look = 0; look < MOST_LOOKS && group < get_num_groups(0) && answer != GAVE_UP; ++look) {
      answer = acquire(answers + group);
      group += answer == PRESENT;
    }
    if (group < get_num_groups(0)) release(answers + get_group_id(0), GAVE_UP);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // so that no warp gives up its registers early
}

#define ANSWER_ANY_ROLL_CALL(packets, first_packet) \
  if (first_packet < 0) {                           \
    roll_call((__global int*)packets);              \
    return;                                         \
  }
)====="
