// Stands in for a device whose sub-groups hold four work-items.
#define get_sub_group_size() 4u
#define get_sub_group_local_id() ((uint)get_local_id(0) % 4)
#define get_sub_group_id() ((uint)get_local_id(0) / 4)
#define get_num_sub_groups() ((uint)get_local_size(0) / 4)
