"""What all visitors share: the guard, the job queue and the cache."""
