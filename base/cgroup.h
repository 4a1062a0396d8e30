/* The limits of this process's control groups, of version 1 or 2: a container's, or a batch job's. */
#pragma once

/* Each gives the tightest limit of the group and of those above it, or INFINITY. `root` is the folder that
 * holds proc and sys, and is "" outside tests. */

/* What the group's processes can still take. Cached files count as free, since the kernel drops them. */
double cgroup_free_bytes(const char *root);

/* How many processors' worth of time the quota allows. */
double cgroup_processors(const char *root);
