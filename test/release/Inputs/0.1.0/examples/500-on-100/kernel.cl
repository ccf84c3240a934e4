// Ranks the runners of each race by their finishing times.
//
// One work-group handles one race, and one work-item handles one runner, so this kernel
// needs groups of exactly 500.

#define RUNNERS 500

kernel void rank_runners(global const uint *times, global uint *places, global uint *gaps) {
  local uint race[RUNNERS];   // The times, by starting number.
  local uint podium[RUNNERS]; // The same times, fastest first.

  uint runner = get_local_id(0);
  uint time = times[get_global_id(0)];
  race[runner] = time;
  barrier(CLK_LOCAL_MEM_FENCE);

  // A runner's place is the number of runners ahead. The lower starting number wins a tie.
  uint place = 0;
  for (uint other = 0; other < RUNNERS; other++)
    place += race[other] < time || (race[other] == time && other < runner);
  podium[place] = time;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each runner also learns how far ahead the next faster one was.
  places[get_global_id(0)] = place + 1;
  gaps[get_global_id(0)] = place == 0 ? 0 : time - podium[place - 1];
}
