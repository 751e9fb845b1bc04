//! The files of a lab: bytes in, bytes out.
