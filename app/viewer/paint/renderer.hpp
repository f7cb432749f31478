#pragma once

#include <memory>

#include "play/showing.hpp"

namespace talus::viewer {

/// Draws one showing, which must outlive it, into whichever framebuffer is bound. It needs OpenGL 3.3.
class Renderer {
 public:
  /// Unless it `is_fine`, it gives up detail so that a processor can draw in time.
  Renderer(Showing& showing, bool is_fine);
  ~Renderer();

  void draw(const Camera& camera, const Look& look);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace talus::viewer
