"""What all visitors share: the launcher, its guard, the job queue and the cache."""
