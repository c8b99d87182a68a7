// match_files A B: prints the match of two files, in the form of the command's.
#include <corrmatch/corrmatch.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw corrmatch::InputError("usage: match_files A B");
  const corrmatch::Input input{corrmatch::read_graph(argv[1]).graph,
                               corrmatch::read_graph(argv[2]).graph};
  const corrmatch::Result result = corrmatch::match(input, {.threads = 1});

  std::cout << "a\tb\tconfidence\n";
  for (const auto& [a, b, confidence] : result.rows) {
    std::cout << input.a.name(a) << '\t' << input.b.name(b) << '\t' << confidence << '\n';
  }
  std::cerr << to_string(result.judgement.verdict) << '\n';
} catch (const corrmatch::InputError& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
