#include <iostream>
#include <new>
#include <string>
#include <vector>

#include "commands.hpp"

int main(int count, char** arguments) {
  try {
    const std::vector<std::string> words(arguments + 1, arguments + count);
    if (words.size() < 2 || (words[0] != "view" && words[0] != "render")) {
      talus::refuse("This program draws for talus view and talus render. Start one of those.");
    }
    const talus::viewer::Options options{std::span(words).subspan(1)};
    (words[0] == "view" ? talus::viewer::view_command : talus::viewer::render_command)(options);
    return 0;
  } catch (const talus::Interrupted&) {
    std::cerr << "Interrupted.\n";
    return 130;
  } catch (const talus::InputError& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 2;
  } catch (const std::bad_alloc&) {
    std::cerr << "error: out of memory. Use a smaller terrain or picture, or fewer rocks.\n";
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
  return 1;
}
