// Needs libomp alone.
int omp_get_num_procs(void);

int main(void) { return omp_get_num_procs() < 1; }
