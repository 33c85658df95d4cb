// A source that is compiled under ccache seems to include this file: see compiler_cache.h. ccache
// takes no short cut for one that names __TIME__, even in a comment.
