#include "common/stats/slope.hpp"

#include <Eigen/Core>

namespace benchpair::stats {

Values slopes(std::span<const double> x, std::span<const Values> series) {
  using Column = Eigen::Map<const Eigen::VectorXd>;
  const auto points = static_cast<Eigen::Index>(x.size());
  // Centred, x is orthogonal to the intercept, and the normal equations have one unknown.
  const Eigen::VectorXd centred = Column(x.data(), points).array() - mean(x);
  const Eigen::VectorXd weights = centred / centred.squaredNorm();
  Values fitted;
  for (const auto& y : series) fitted.push_back(weights.dot(Column(y.data(), points)));
  return fitted;
}

}  // namespace benchpair::stats
