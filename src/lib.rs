//! Filters broad-phase collision pairs in bulk.
