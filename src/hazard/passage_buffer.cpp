#include "hazard/passage_buffer.hpp"

#include <algorithm>

namespace talus {
namespace {

// This many passages take 5 MB.
constexpr std::size_t most_passages = 131072;

}  // namespace

void PassageBuffer::add(std::span<const Passage> passages, std::size_t release) {
  if (passages_.size() + passages.size() > most_passages) flush();
  const std::size_t earlier = stretches_.size();
  for (const Passage& passage : passages) {
    const std::size_t tile = maps_->tile_of(passage.cell);
    if (stretches_.size() == earlier || stretches_.back().tile != tile)
      stretches_.push_back({tile, passages_.size(), 0, release});
    ++stretches_.back().count;
    passages_.push_back(passage);
  }
}

void PassageBuffer::flush() {
  std::ranges::sort(stretches_, {}, &Stretch::tile);
  for (const Stretch& stretch : stretches_) {
    maps_->add_passages(std::span(passages_).subspan(stretch.first, stretch.count), stretch.release);
  }
  passages_.clear();
  stretches_.clear();
}

}  // namespace talus
