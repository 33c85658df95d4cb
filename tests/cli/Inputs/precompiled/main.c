// The precompiled header brings all that this needs.
#ifdef OFFSET
int main(void) { printf("the device says %d\n", scaled_on_device(20)); }
#endif
