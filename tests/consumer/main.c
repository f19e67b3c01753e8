int count_faults(void);

int main(void) { return count_faults(); }
