# The headers that users may rely on; docs/public-surface.md says what that promises. All others are internal.
set(bt_public_headers
    # Modules
    Bridge/Framework/Analyser.h
    Bridge/Framework/Batch.h
    Bridge/Framework/Json.h
    Bridge/Framework/Module.h
    Bridge/Framework/Plugin.h
    Bridge/Framework/Ports.h
    Bridge/Framework/Schema.h
    Bridge/Framework/Setup.h
    Bridge/Framework/Streams.h
    Bridge/Framework/Writer.h
    Core/Base/Catalog.h
    Core/Base/Error.h
    Core/Base/Names.h
    Core/Base/Units.h
    # Products
    Core/Data/BeamSpot.h
    Core/Data/CaloClusters.h
    Core/Data/CaloHits.h
    Core/Data/EnergySums.h
    Core/Data/Escapes.h
    Core/Data/EventInfo.h
    Core/Data/HardInfo.h
    Core/Data/Hits.h
    Core/Data/Jets.h
    Core/Data/Particles.h
    Core/Data/Product.h
    Core/Data/TrackTruth.h
    Core/Data/Tracks.h
    Core/Data/V0s.h
    # Sums and histograms
    Bridge/Yoda/YodaText.h
    Core/Analysis/ExactSum.h
    Core/Analysis/Histogram.h
    Core/Analysis/SavedSums.h
    # Detectors and standard functions
    Bridge/TrackingJson/DetectorSetup.h
    Core/Field/Field.h
    Core/Tracking/Detector.h
    Core/Tracking/HitRecord.h
    Core/Tracking/IterationConfig.h
    Core/Tracking/StandardFunctions.h
    # Memory and queues
    Core/Compute/Buffer.h
    Core/Compute/Column.h
    Core/Compute/Device.h
    Core/Compute/Executor.h
    Core/Compute/HostAccess.h
    Core/Compute/Primitives.h
    Core/Compute/Queue.h
    # Kernels
    Core/Compute/Atomic.h
    Core/Compute/ExportKernels.h
    Core/Compute/Items.h
    Core/Compute/Kernel.h
    Core/Compute/Lane.h
    Core/Compute/Math.h
    Core/Compute/Random.h
    # Running jobs
    Bridge/Framework/Job.h
    Bridge/Framework/JobConfig.h
    Bridge/Framework/JobFile.h
    Bridge/Framework/Merge.h
    Bridge/Framework/Version.h
    # The offload
    Bridge/Geant4/OffloadPhysics.h)
