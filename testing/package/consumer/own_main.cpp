#include <nvbench/main.cuh>

#include <cstdio>

int main(int argc, char **argv) try {
  std::puts("The program's own main");
  NVBENCH_MAIN_BODY(argc, argv)
}
NVBENCH_MAIN_CATCH_EXCEPTIONS
