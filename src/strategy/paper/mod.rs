//! The five algorithms of Abasi, Bshouty and Mazzawi.
