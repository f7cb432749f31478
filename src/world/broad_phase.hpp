#pragma once

#include <span>
#include <vector>

#include "core/large_vector.hpp"
#include "world/aabb_tree.hpp"
#include "world/narrow_phase.hpp"
#include "world/rock.hpp"

namespace talus::world {

using PairId = std::uint32_t;

/// The broad phase, which finds the rocks that may collide. Each rock has an enlarged bounding box that holds
/// it for a while, and two rocks whose boxes overlap are a pair. Each pair caches a separating plane, which
/// for most pairs proves in a few operations that they stay apart.
class BroadPhase {
 public:
  /// m. Rocks that are this close count as touching. Set it before any is tracked.
  void set_margin(double margin) { margin_ = margin; }

  struct Neighbour {
    PairId pair;
    RockId rock;
  };

  /// What is known of a pair without the narrow phase.
  struct alignas(64) PairCache {
    Vec3 axis = Vec3::Zero();  ///< the separating plane's normal, into the first rock
    /// m. Along the axis, the gap is at least the centres' distance minus this and both rocks' `turned`.
    double reach = infinity;
    RockId first = 0;
    RockId second = 0;
    bool is_close = true;           ///< it may come within the margin before its next event
    bool is_scheduled = false;      ///< it has an event in the queue
    bool has_narrow_phase = false;  ///< its narrow phase has been set up
    std::uint64_t stamp = 0;        ///< the last of the engine's passes that took it
  };

  /// Records the rock's new arc, or its position if it has none.
  void track(const Rock& rock, double now);
  /// When the rock leaves its box, or infinity if it does not on this arc.
  double time_of_leaving(RockId rock, double now) const;
  /// Gives the rock a new box. Appends new pairs to `made`, and lost pairs that had an event to `ended`.
  void move_proxy(const Rock& rock, double now, std::vector<PairId>& made, std::vector<PairId>& ended);
  void remove(RockId rock, std::vector<PairId>& ended);

  std::span<const Neighbour> neighbours(RockId rock) const { return proxies_[rock].neighbours; }
  /// Appends the rocks whose boxes overlap this one, in no fixed order.
  void find(const Box3& box, std::vector<RockId>& rocks) const { tree_.find(box, rocks); }

  std::size_t pair_limit() const { return caches_.size(); }
  PairCache& cache(PairId pair) { return caches_[pair]; }
  const PairCache& cache(PairId pair) const { return caches_[pair]; }
  NarrowPhasePair& narrow_phase(PairId pair);

  /// Prefetches the data of all the rock's pairs, which in a large world is seldom in the cache.
  void prefetch(RockId rock) const {
    for (const Neighbour neighbour : neighbours(rock)) prefetch(neighbour);
  }
  /// Calls `visit` with the neighbours of each rock in turn, and prefetches them one by one, which is faster
  /// than a burst for each rock. `visit` must not add or remove pairs.
  void for_each_neighbour(std::span<Rock* const> rocks, const auto& visit) {
    constexpr std::size_t ahead = 16;
    listed_.clear();
    for (std::size_t i = 0; i < rocks.size(); ++i) {
      if (i + ahead < rocks.size()) prefetch_bytes(&rocks[i + ahead]->id, sizeof(RockId));
      if (i + look_ahead_distance < rocks.size()) {
        const std::span later = neighbours(rocks[i + look_ahead_distance]->id);
        prefetch_bytes(later.data(), later.size_bytes());
      }
      const std::span list = neighbours(rocks[i]->id);
      listed_.insert(listed_.end(), list.begin(), list.end());
    }
    for (std::size_t i = 0; i < listed_.size() + ahead; ++i) {
      if (i < listed_.size()) prefetch(listed_[i]);
      if (i >= ahead) visit(listed_[i - ahead]);
    }
  }
  /// For a loop that has come to `index`: prefetches the narrow phase of a later pair, and its contacts.
  void prefetch_ahead(std::size_t index, std::size_t size, const auto& pair_at) const {
    look_ahead(
        index, size, [&](std::size_t i) { narrow_phases_[pair_at(i)].prefetch(); },
        [&](std::size_t i) { narrow_phases_[pair_at(i)].prefetch_contacts(); });
  }
  /// The time from now until one of the pair's two arcs ends.
  double horizon(PairId pair, double now) const {
    return std::min(arcs_[caches_[pair].first].end, arcs_[caches_[pair].second].end) - now;
  }
  /// For how long, up to `horizon`, the pair is sure to stay more than the margin apart.
  double time_apart(PairId pair, double now, double horizon);
  /// Whether it may be within that margin now.
  bool may_touch(PairId pair, double now) const;
  /// Caches the separating plane from the pair's distance query, which must have been run at `now`.
  void cache_plane(PairId pair, double now);

  void serialize(auto& archive) {
    archive(arcs_, proxies_, caches_, unused_, tree_);
    narrow_phases_.resize(caches_.size());
    for (std::size_t pair = 0; pair < caches_.size(); ++pair) {
      if (caches_[pair].has_narrow_phase) archive(narrow_phases_[pair]);
    }
  }

 private:
  /// All that the broad phase needs of a rock's arc.
  struct alignas(64) ArcBounds {
    Parabola centre{Vec3::Zero(), Vec3::Zero(), Vec3::Zero()};
    double start = 0;
    double end = infinity;
    double turned = 0;  ///< m: the most that rotation can have moved any point of its surface, up to `start`
    double rim_speed = 0;
    double radius = 0;

    double turned_at(double time) const { return turned + rim_speed * (time - start); }
    Vec3 position_at(double time) const { return centre.position_at(time - start); }
  };
  /// A rock's entry in the tree.
  struct Proxy {
    Box3 centre_box;  ///< its box is valid while the centre stays within this
    std::uint32_t leaf = AabbTree::none;
    bool is_ball = false;
    double lookahead = 0;  ///< how much of the path ahead its box holds, in radii
    std::vector<Neighbour> neighbours;

    void serialize(auto& archive) {
      archive(centre_box.min(), centre_box.max(), leaf, is_ball, lookahead, neighbours);
    }
  };

  void prefetch(Neighbour neighbour) const {
    prefetch_bytes(&caches_[neighbour.pair], sizeof(PairCache));
    prefetch_bytes(&arcs_[neighbour.rock], sizeof(ArcBounds));
  }
  PairId add_pair(RockId one, RockId other);
  void remove_pair(RockId rock, Neighbour neighbour, std::vector<PairId>& ended);

  LargeVector<ArcBounds> arcs_;
  std::vector<Proxy> proxies_;
  LargeVector<PairCache> caches_;
  LargeVector<NarrowPhasePair> narrow_phases_;
  std::vector<PairId> unused_;
  AabbTree tree_;

  std::vector<Neighbour> listed_;
  std::vector<RockId> found_;
  std::vector<std::uint8_t> is_found_;
  double margin_ = 0;
};

}  // namespace talus::world
